"""The simulated runner as a Gymnasium environment. Importing this registers `scop/Runner-v0`."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from scop_core import parse_zone
from scop_lab.model.person import ends_week, fresh_state, may_send, step
from scop_lab.model.scenarios import AMSTERDAM, load_weather, paper_calendar, scenario_world
from scop_lab.model.world import INPUTS, inputs, state_numbers

Observation = NDArray[np.float32]


class RunnerEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a week, action 1 sends a reminder if any are left, and a run is worth 1.

    The runner carries over from week to week, until a reset with a seed.
    """

    def __init__(
        self,
        scenario: str = "peaks",
        weather: str | Path | None = None,
        timezone: str = AMSTERDAM.key,
        render_mode: None = None,  # which generic tools pass
    ) -> None:
        self.world = scenario_world(
            scenario, load_weather(weather), paper_calendar(parse_zone(timezone))
        )
        self.action_space = spaces.Discrete(2)
        low, high = np.zeros(INPUTS, np.float32), np.ones(INPUTS, np.float32)
        low[4], high[4] = -2, 2  # the temperature's scale runs from -10 to 36 °C
        self.observation_space = spaces.Box(low, high)
        self._week: int | None = None
        self._t, self._state = 0, fresh_state(self.world.rules)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._week is None or self._t:  # a week cut short has no next
            self._week = int(self.np_random.integers(len(self.world.ratio)))
            self._t, self._state = 0, fresh_state(self.world.rules)
        return self._observe(self._week), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._week is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if action not in (0, 1):
            raise gymnasium.error.InvalidAction(
                f"{action!r} is neither 0, to wait, nor 1, to send."
            )
        (runner, rules, ratio, _), t, state = self.world, self._t, self._state
        sends = bool(action and may_send(rules, t, state))
        roll = self.np_random.random()
        self._state, runs = step(runner, rules, t, state, sends, ratio[self._week, t], roll)
        is_over = ends_week(rules, t)
        self._week, self._t = ((self._week + 1) % len(ratio), 0) if is_over else (self._week, t + 1)
        return self._observe(self._week), float(runs), is_over, False, {"sent": sends}

    def _observe(self, week: int) -> Observation:
        state, seen = self._state, self.world.seen
        own = state_numbers(self.world.rules, state.left, state.since_reminder, state.since_run)
        return inputs(own, seen.numbers[week, self._t], seen.ones[week, self._t]).astype(np.float32)


gymnasium.register("scop/Runner-v0", f"{__name__}:RunnerEnv")
