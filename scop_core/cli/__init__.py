"""What a plugin needs to add a subcommand to `scop`."""

from scop_core.cli.inputs import date_order_option, plot_option, read_changes
from scop_core.cli.logbooks import read_logs
from scop_core.cli.output import (
    heading,
    json_option,
    print_json,
    print_lines,
    print_table,
    print_wrapped,
    with_progress,
)
from scop_core.cli.running import DEFAULT_PORT
from scop_core.cli.session import Session, pass_session
from scop_core.cli.sync import catch_up, print_refresh, tally_text

__all__ = [
    "DEFAULT_PORT",
    "Session",
    "catch_up",
    "date_order_option",
    "heading",
    "json_option",
    "pass_session",
    "plot_option",
    "print_json",
    "print_lines",
    "print_refresh",
    "print_table",
    "print_wrapped",
    "read_changes",
    "read_logs",
    "tally_text",
    "with_progress",
]
