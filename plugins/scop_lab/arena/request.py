"""`scop lab arena`, from its options to its output."""

from functools import partial
from pathlib import Path

import attrs
import click
from platformdirs import user_cache_path

from scop_core import DateOrder, Family, Rehearsal, ScopError, count, suggest
from scop_core.cli import Session, print_json, read_logs, with_progress
from scop_lab.arena import report
from scop_lab.arena.contest import BUILT_IN, Field, Terms, hold
from scop_lab.arena.entrants import SHIELDED, USUAL, Entrant, read_entrant
from scop_lab.arena.families import RealRoutines
from scop_lab.arena.sides import FIRST_DAY
from scop_lab.model.history import FEWEST_WORKOUTS, timed_starts

REAL = "real"


@attrs.frozen
class Request:
    session: Session
    entrants: tuple[str, ...]
    families: tuple[str, ...]
    logs: tuple[Path, ...]
    date_order: DateOrder | None
    people: int
    weeks: int
    budget: int
    seed: int
    jobs: int | None
    plot: Path | None
    as_json: bool

    def carry_out(self) -> None:
        terms, entrants = Terms(self.seed, self.budget, self.weeks), self._entrants()
        fields = {
            name: Field(
                family, [*entrants, *[SHIELDED] * (name == "standard" and not self.entrants)]
            )
            for name, family in self._families().items()
        }
        results = hold(
            fields,
            self.people,
            terms,
            plugins=self.session.home.plugins,
            cache_folder=user_cache_path("scop", appauthor=False) / "arena",
            jobs=self.jobs or -1,
            watch=partial(with_progress, label="Simulating"),
        )
        if self.as_json:
            about = {"simulated": True, "people": self.people, **attrs.asdict(terms)}
            print_json(about | {"families": report.as_data(results)})
        else:
            report.print_results(results)
        if plot := self.plot or (None if self.as_json else Path("arena.png")):
            from scop_lab.arena.figure import draw

            draw(results).savefig(plot)
            click.echo(f"\nThe picture is in {plot}", err=self.as_json)

    def _entrants(self) -> list[Entrant]:
        """Each is set up once now, so that a mistake shows before the work."""
        named = [read_entrant(text, self.session.host) for text in self.entrants]
        for each in (each for each in named if each.settings is not None):
            settings = each.settings_for({}, 0, self.budget)
            Rehearsal.of(settings, self.session.host, FIRST_DAY, each.folder, each.name).plan()
        return list({each.name: each for each in (*USUAL, *named)}.values())

    def _families(self) -> dict[str, str | Family]:
        offered = {o.name: o.plugin for o in self.session.host.offers if o.kind == "family"}
        usual = [name for name, plugin in offered.items() if plugin in BUILT_IN]
        names = [*(self.families or usual), *[REAL] * bool(self.logs)]
        for name in set(names) - {*offered, REAL}:
            raise ScopError(f'There is no family "{name}". {suggest(name, [*offered, REAL])}')
        return {
            name: self._real_routines() if name == REAL else name for name in dict.fromkeys(names)
        }

    def _real_routines(self) -> RealRoutines:
        """From the logs, or else from the person's own history."""
        session = self.session
        if self.logs:
            setup = session.setup_with({}, needs_person=False)
            logs = {
                name: timed_starts(coach)
                for name, coach in read_logs(session, self.logs, setup, self.date_order)
            }
        else:
            logs = {"Your history": timed_starts(session.coach)}
        for name, starts in logs.items():
            if len(starts) < FEWEST_WORKOUTS:
                raise ScopError(
                    f"{name} has {count(len(starts), 'workout')} with a time of day, and "
                    f"a routine takes {FEWEST_WORKOUTS}."
                )
        return RealRoutines.of(logs.values())
