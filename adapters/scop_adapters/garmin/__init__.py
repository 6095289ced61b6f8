"""Garmin Connect, through the unofficial `garminconnect` library."""
