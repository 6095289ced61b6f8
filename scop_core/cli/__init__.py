"""What a plugin needs to add a subcommand to `scop`."""

from scop_core.cli.output import heading, json_option, print_json, print_lines, print_table
from scop_core.cli.session import Session, pass_session
from scop_core.cli.sync import catch_up, print_refresh, tally_text

__all__ = [
    "Session",
    "catch_up",
    "heading",
    "json_option",
    "pass_session",
    "print_json",
    "print_lines",
    "print_refresh",
    "print_table",
    "tally_text",
]
