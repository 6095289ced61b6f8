"""Hourly weather: read from files, or made up."""
