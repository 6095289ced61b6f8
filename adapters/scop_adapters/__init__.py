"""SCOP's links to the outside: trackers, file readers, notifiers and the web server.

Most are named rather than imported, so that a command loads only those that it uses.
"""

import click

from scop_core import Logs, Registry, Serving, hookimpl


@hookimpl
def register_bricks(register: Registry) -> None:
    register.notifier("console", "scop_adapters.console:ConsoleNotifier")
    register.notifier("apprise", "scop_adapters.apprise_notifier:AppriseNotifier")
    register.notifier("ntfy", "scop_adapters.ntfy.notifier:NtfyNotifier")
    register.notifier("telegram", "scop_adapters.telegram.notifier:TelegramNotifier")
    register.notifier("mqtt", "scop_adapters.mqtt.notifier:MqttNotifier")

    register.tracker("garmin", "scop_adapters.garmin.tracker:GarminTracker")
    register.tracker("intervals", "scop_adapters.intervals:IntervalsTracker")
    register.tracker("folder", "scop_adapters.files.folder:WatchedFolder")
    register.tracker("calendar", "scop_adapters.calendar:CalendarTracker")
    register.tracker("weather", "scop_adapters.weather:OpenMeteo")

    register.reader("fit", "scop_adapters.files.fit:FitReader")
    register.reader("tcx", "scop_adapters.files.tcx:TcxReader")
    register.reader("gpx", "scop_adapters.files.gpx:GpxReader")
    register.reader("apple_health", "scop_adapters.files.apple_health:AppleHealthReader")
    register.reader("json", "scop_adapters.files.json_exports:JsonReader")
    register.reader("table", "scop_adapters.files.tables:CsvReader")
    register.reader("xlsx", "scop_adapters.files.xlsx:XlsxReader")


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_adapters.files.command import import_files
    from scop_adapters.garmin.command import garmin
    from scop_adapters.ntfy.command import ntfy
    from scop_adapters.page.command import page
    from scop_adapters.server.command import token

    for command in (import_files, garmin, ntfy, page, token):
        cli.add_command(command)


@hookimpl
def read_logs(logs: Logs) -> None:
    from scop_adapters.files.logs import read

    read(logs)


@hookimpl
def serve(serving: Serving) -> None:
    from scop_adapters.server.start import start

    start(serving)
