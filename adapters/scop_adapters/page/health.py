"""Health: the doctor's findings, and what is plugged in."""

from collections.abc import Iterable

from flask import g

from scop_adapters.page.showing import show
from scop_core import Desk, doctor
from scop_core.doctor import Finding

LEVELS = ("fault", "warning", "ok")


def health() -> str:
    with g.visit.ear.desk() as desk:
        findings = list(doctor.glance(desk.coach, desk.now))
    return _show(desk, findings, is_thorough=False)


def examine() -> str:
    """As `scop doctor` does, with a coach of its own, since services may be slow to answer."""
    with g.visit.ear.desk() as desk:
        host = desk.coach.host
    return _show(desk, doctor.examine(g.visit.ear.folder, host, desk.now), is_thorough=True)


def _show(desk: Desk, findings: Iterable[Finding], *, is_thorough: bool) -> str:
    setup, host = desk.coach.setup, desk.coach.host
    offers = {(each.kind, each.name): each for each in host.offers}
    chosen = [(each, offers.get((each.kind, each.name))) for each in setup.choices]
    return show(
        "health",
        findings=sorted(findings, key=lambda each: LEVELS.index(each.level)),
        is_thorough=is_thorough,
        preset=setup.settings.preset,
        bricks=[
            (choice, offer.summary if offer else "It was not found.") for choice, offer in chosen
        ],
        plugins=host.names,
    )
