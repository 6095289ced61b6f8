"""Small pieces of English that reasons and commands share."""

from datetime import date


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def day_name(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"
