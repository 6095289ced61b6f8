"""Workouts from files, folders and archives, as the services hand them out."""
