"""Telegram: a bot with buttons and commands, which several people can share."""
