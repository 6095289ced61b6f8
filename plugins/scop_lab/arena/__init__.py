"""Compares coaches on the same simulated people, with the same luck."""
