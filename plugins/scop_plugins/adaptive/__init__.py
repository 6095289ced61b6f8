"""The bricks of the adaptive preset."""
