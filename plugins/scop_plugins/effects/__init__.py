"""What the reminders caused: for one person, and for any micro-randomised trial."""
