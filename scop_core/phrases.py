"""Small pieces of English that reasons and commands share."""

from datetime import date


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def printable(text: str) -> str:
    """Safe for a terminal, whatever it holds."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def day_name(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"
