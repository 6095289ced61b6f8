"""What each mechanism of the adaptive preset adds, where it is meant to matter.

Usage: python -m tests.benchmarks.ablations FOLDER_OF_WORKOUT_LOGS [PEOPLE]
"""

import sys
from pathlib import Path

from scop_core import Host
from scop_lab.arena.contest import Field, Terms, hold
from scop_lab.arena.entrants import read_entrant
from scop_lab.arena.families import RealRoutines
from scop_lab.intervals import interval
from tests.benchmarks.forecasts import days_of

SEED = 2028
# By family and budget: each mechanism, and the changes that take it away
WITHOUT = {
    ("standard", 14): {
        "hours": "timing=hard_core",
        "response": "timing.evidence_memory=0",
        "wear": "utility.wear_cost=0",
        "rhythm": "risk=drift",
    },
    ("standard", 3): {"the week's budget": "utility.plans_the_week=false"},
    ("real", 14): {
        "habit": "utility.settled_habit=0.001",
        "strict routines": "timing.strict_share=0.0001",
    },
    ("changing", 14): {"change": "timing.changing_share=0.0001"},
    ("talkative", 14): {"tone": "tone=ordinal", "weariness": "utility.weariness_cost=0"},
    ("paper", 14): {
        "further reminders": "policy.max_dose=1",
        "curiosity": "utility.curiosity=0 timing.stranger_temperature=0",
    },
}


def main(logs, people):
    host = Host()
    starts = [
        [w.start for day in days_of(log) for w in day.workouts]
        for log in sorted(logs.glob("*.csv"))
    ]
    for (name, budget), changes in WITHOUT.items():
        family = RealRoutines.of(starts) if name == "real" else name
        entrants = [read_entrant(text, host) for text in ("none", "adaptive", *changes.values())]
        size = people // 4 if name == "paper" else people  # who differ little
        years = hold({name: Field(family, entrants)}, size, Terms(SEED, budget))[name]
        whole = years["adaptive"]
        print(
            f"{name}, budget {budget}: {(whole - years['none'])[:, 0].mean():.3f} "
            f"from {whole[:, 1].mean():.2f}"
        )
        for mechanism, text in changes.items():
            workouts, reminders = (whole - years[text])[:, :2].T
            half = interval(workouts)[1] - workouts.mean()
            print(
                f"  {mechanism:<20}{workouts.mean():+.3f} ± {half:.3f} {reminders.mean():+.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200)
