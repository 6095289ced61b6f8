"""What decides when to remind the simulated runner."""
