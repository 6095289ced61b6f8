"""ntfy: reminders with buttons on a phone, and replies with no open port."""
