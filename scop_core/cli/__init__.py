"""What a plugin needs to add a subcommand to `scop`."""

from scop_core.cli.inputs import check_picture, read_changes
from scop_core.cli.output import (
    heading,
    json_option,
    print_json,
    print_lines,
    print_table,
    with_progress,
)
from scop_core.cli.session import Session, pass_session
from scop_core.cli.sync import catch_up, print_refresh, tally_text

__all__ = [
    "Session",
    "catch_up",
    "check_picture",
    "heading",
    "json_option",
    "pass_session",
    "print_json",
    "print_lines",
    "print_refresh",
    "print_table",
    "read_changes",
    "tally_text",
    "with_progress",
]
