"""The shield rules. Each can only narrow the day, and says why."""
