"""The `scop` command. Every subcommand comes from a plugin."""

import atexit
import gc
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from scop_core import clock
from scop_core.cli.session import Session
from scop_core.errors import BrickFailure, ScopError, describe, redact
from scop_core.home import Home
from scop_core.host import Host


class Commands(click.Group):
    """Loads the plugins once --home is known, as the home may hold some."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._start(ctx)
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._start(ctx)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ScopError, BrickFailure) as error:
            raise click.ClickException(redact(str(error))) from None
        except click.NoSuchOption as error:
            if error.option_name in ("--home", "--person"):
                raise click.UsageError(f"Put {error.option_name} before the command.") from None
            raise
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'System'}: {error.strerror}.") from None

    def _start(self, ctx: click.Context) -> None:
        if ctx.obj is None:
            home = Home((ctx.params.get("home") or _default_home()).expanduser().absolute())
            with redirect_stdout(sys.stderr):  # a plugin's print() must not spoil --json
                host = Host(home.plugins)
            self.commands = {}
            for plugin, error in host.call("register_commands", {"cli": self}):
                host.failures[plugin] = describe(error)
            ctx.obj = Session(home, host, ctx.params.get("person"), clock.utc_now())
            ctx.meta["scop.stdout"] = sys.stdout


def _default_home() -> Path:
    from platformdirs import user_data_path

    return user_data_path("scop", appauthor=False)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--home",
    type=click.Path(path_type=Path, file_okay=False),
    envvar="SCOP_HOME",
    show_envvar=True,
    is_eager=True,
    help="The folder that holds everyone's settings and data.",
)
@click.option("--person", metavar="NAME", help="Who this is about, if the home has several.")
@click.version_option(package_name="scop")
def scop(home: Path | None, person: str | None) -> None:
    """SCOP, a sport coach that sends few reminders, at the right times.

    New here? Try `scop demo`, then `scop init`.
    """


def main() -> None:
    gc.freeze()  # scanning the imported modules, now and at exit, is a tenth of a command's time
    atexit.register(gc.freeze)  # and the plugins that load later
    gc.set_threshold(50_000)  # an import makes many records, and few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has the bars' characters
    scop()
