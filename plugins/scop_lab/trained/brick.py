"""The policy brick that runs what `scop lab train` saved. It needs only NumPy."""

from functools import cached_property
from pathlib import Path

import attrs
import numpy as np

from scop_core import Morning, Person, Proposal, ScopError, option
from scop_lab.agents.network import send_chances, sigmoid
from scop_lab.agents.planner import Grid
from scop_lab.arrays import Floats
from scop_lab.model.person import Rules, Runner
from scop_lab.model.world import Seen, inputs, state_numbers
from scop_lab.trained import limits, policy_file
from scop_lab.trained.habits import Habits
from scop_lab.trained.outlook import Outlook
from scop_lab.trained.rollout import Rollout

POLICY_FILE = Path("policy.json")


@attrs.frozen(kw_only=True)
class TrainedPolicy:
    """The doses and times of the policy that `scop lab train` made for you."""

    person: Person
    file: Path = POLICY_FILE
    silence: float = option(0.05, 0.001, 0.9)
    least_chance: float = option(0.01, 0.001, 0.5)
    temperature: float = option(0.002, 0.00001, 10)

    def propose(self, morning: Morning) -> Proposal:
        agent, stamp = self._agent()  # even on a silent day, so that a fault shows early
        outlook = Outlook(morning.room, self._rules)
        if not outlook.most:
            return Proposal({0: 1.0}, stamp=stamp)
        chances = agent.chances(outlook).clip(self.least_chance, 1 - self.least_chance)
        rollout = Rollout(morning.room, list(outlook.minutes.values()), chances)
        doses = (1 - self.silence) * rollout.dose_chances
        doses[0] += self.silence
        return Proposal(dict(enumerate(doses.tolist())), schedule=rollout, stamp=stamp)

    @cached_property
    def _rules(self) -> Rules:
        return limits.rules_for(self.person.settings)

    @cached_property
    def _agents(self) -> dict[object, tuple["_Planner | _Network", str]]:
        return {}

    def _agent(self) -> tuple["_Planner | _Network", str]:
        """With its checksum. It is read again when the file changes, as the service runs on."""
        path = self.person.resolve(self.file)
        stamp = (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
        if stamp not in self._agents:
            saved, checksum = policy_file.load(path)
            agent = self._agent_of(saved, path), checksum
            self._agents.clear()
            self._agents[stamp] = agent
        return self._agents[stamp]

    def _agent_of(self, saved: policy_file.Saved, path: Path) -> "_Planner | _Network":
        settings = self.person.settings
        if saved.weights is None:
            calendar = limits.calendar_of(settings)
            usual = saved.habits.usual_week(calendar)
            return _Planner(saved.habits, Grid(Runner(), self._rules), usual, self.temperature)
        for key, value in limits.summary(settings).items():
            if saved.trained_for.get(key) != value:
                raise ScopError(f"{path} was trained for another {key}. {policy_file.AGAIN}")
        return _Network(saved.weights)


@attrs.frozen(eq=False)
class _Network:
    weights: Floats

    def chances(self, outlook: Outlook) -> Floats:
        seen, chances = Seen.of(outlook.weather[0]), []
        for hour in outlook.minutes:
            left, _, since_reminder, since_run = outlook.states(hour)
            own = state_numbers(outlook.rules, left, since_reminder, since_run)
            chances.append(
                send_chances(self.weights, inputs(own, seen.numbers[hour], seen.ones[hour]))
            )
        return np.array(chances)


@attrs.frozen(eq=False)
class _Planner:
    """Plans today in its own weather and open hours, and the days after as usual ones."""

    habits: Habits
    grid: Grid
    usual_ratio: Floats
    temperature: float

    @cached_property
    def _mornings(self) -> list[Floats]:
        return self.grid.mornings(self.usual_ratio)

    def chances(self, outlook: Outlook) -> Floats:
        steps, (contexts, is_forecast) = outlook.steps, outlook.weather
        ratio, is_open = self.usual_ratio.copy(), np.zeros(len(self.usual_ratio), bool)
        ratio[steps] = np.where(is_forecast, self.habits.ratio(contexts), ratio[steps])
        is_open[steps] = np.isin(range(24), list(outlook.minutes))
        today = attrs.evolve(
            self.grid, rules=outlook.rules._replace(is_open=is_open, daily_cap=outlook.most)
        )
        gains = {
            t - steps.start: today.look_up(gain, outlook.states(t - steps.start))
            for t, gain, _ in today.best(self._mornings[steps.start // 24], steps, ratio)
            if is_open[t]
        }
        return sigmoid(
            np.array([gains[hour] for hour in outlook.minutes], float) / self.temperature
        )
