"""What `scop run` and `scop tick` hold: everyone in a home, and their open lines."""
