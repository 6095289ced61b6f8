"""How good the morning forecasts are, on a log of real days."""
