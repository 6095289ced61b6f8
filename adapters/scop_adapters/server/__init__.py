"""The web server inside `scop run`, and its JSON API."""
