"""Fits one person's habits, and makes a policy for their limits."""

import attrs
import numpy as np

from scop_core import Coach, ScopError
from scop_lab.agents import planner
from scop_lab.agents.reinforce import RAN, Restriction
from scop_lab.model.history import timed_starts
from scop_lab.model.person import Runner
from scop_lab.model.scenarios import AMSTERDAM
from scop_lab.model.world import Seen, World
from scop_lab.trained import limits
from scop_lab.trained.habits import fit_habits
from scop_lab.trained.policy_file import Saved
from scop_lab.weather import climate
from scop_lab.weather.hourly import Weather

SCORED_WEEKS = 2000


@attrs.frozen
class Trained:
    saved: Saved
    workouts: int  # that were fitted
    with_weather: int  # of those
    budget: int
    runs_per_week: float  # of the simulated runner


def train(coach: Coach, agent: str, weather: Weather | None, weeks: int, seed: int) -> Trained:
    settings, starts = coach.settings, timed_starts(coach)
    calendar, rules = limits.calendar_of(settings), limits.rules_for(settings)
    if not rules.budget:
        raise ScopError(
            "Your caps, window and rest days allow no reminder, so none can be planned."
        )
    if weather is None:
        calendar = attrs.evolve(calendar, zone=AMSTERDAM)  # or the made-up noon could be at night
    hours = weather or climate.generate()
    habits, joined = fit_habits(starts, calendar, hours, is_theirs=weather is not None)
    contexts, _ = calendar.contexts(hours)
    world = World(Runner(), rules, habits.ratio(contexts), Seen.of(contexts))
    if agent == "planner":
        saved = Saved(habits)
        score = planner.optimum(world._replace(ratio=habits.usual_week(calendar)[None]))
    else:
        from scop_lab.agents import compiled

        life = compiled.life_of(world, seed, 0)
        weights, record = compiled.learn(world, life, Restriction(is_in_agent=True), weeks)
        saved = Saved(habits, weights, limits.summary(settings))
        score = float(np.count_nonzero(record[-SCORED_WEEKS:] & RAN, axis=1).mean())
    return Trained(saved, len(starts), joined, rules.budget, score)
