"""Past mornings: scored, run again, checked and opened up."""
