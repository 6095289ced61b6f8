"""Each stage of the draw, with the checks that no brick can skip."""

import attrs

from scop_core.bricks import Bricks, Draw, Forecast, Morning, Proposal
from scop_core.day import Today
from scop_core.dice import Dice
from scop_core.records import Tone
from scop_core.timetable import clock_text

ROUNDING = 1e-6
TRIAL_CHANCE = 0.2  # the least, both of silence and of reminding


def forecast(bricks: Bricks, today: Today) -> Forecast:
    with bricks.blame("risk"):
        result = bricks.risk.forecast(today)
        if not isinstance(result, Forecast):
            raise TypeError(f"forecast() must return a Forecast, not {result!r}")
        return result


def propose(bricks: Bricks, morning: Morning) -> Proposal:
    """The policy's proposal, with a chance for every dose up to the person's daily cap."""
    with bricks.blame("policy"):
        proposal = bricks.policy.propose(morning)
        possible = {dose: float(p) for dose, p in proposal.propensity.items() if p != 0}
        total = sum(possible.values())
        if not (abs(total - 1) < ROUNDING and min(possible.values()) > 0):
            raise ValueError(f"propensities are not negative and sum to 1, unlike {possible}")
        allowed = range(morning.room.max_dose + 1)
        if forbidden := [dose for dose in possible if dose not in allowed]:
            raise ValueError(f"it proposed dose {forbidden[0]}, which the shield forbids")
        doses = range(max(allowed[-1], morning.today.settings.max_per_day) + 1)
        proposal = attrs.evolve(
            proposal,
            propensity={dose: possible.get(dose, 0.0) / total for dose in doses},
            utilities={int(dose): float(score) for dose, score in proposal.utilities.items()},
            floor=int(proposal.floor),
        )
    is_trial = morning.today.settings.trial and morning.room.max_dose
    return _as_a_trial(proposal) if is_trial else proposal


def _as_a_trial(proposal: Proposal) -> Proposal:
    """Silence and reminding both stay likely, whatever the policy and its floor say."""
    reminded = {dose: p for dose, p in proposal.propensity.items() if dose}
    silence = TRIAL_CHANCE + (1 - 2 * TRIAL_CHANCE) * proposal.propensity[0]
    if not (total := sum(reminded.values())):  # its schedule may have no time for a reminder
        reminded, total, proposal = reminded | {1: 1.0}, 1.0, attrs.evolve(proposal, schedule=None)
    propensity = {0: silence} | {n: (1 - silence) * p / total for n, p in reminded.items()}
    return attrs.evolve(proposal, propensity=propensity, floor=0)


def place(
    bricks: Bricks, morning: Morning, proposal: Proposal, dose: int, dice: Dice
) -> tuple[Draw[int], dict[str, float]]:
    """The drawn minutes, and the chance that each hour had of a reminder."""
    if proposal.propensity[0] == 1:
        return Draw((), 1.0), {}
    with bricks.blame("policy" if proposal.schedule else "timing"):
        schedule = proposal.schedule or morning.schedule
        draw = schedule.draw(dose, dice) if dose else Draw((), 1.0)
        minutes = tuple(map(int, draw.values))
        if len(minutes) != dose or not morning.room.allows(minutes):
            raise ValueError(f"the shield forbids the minutes {minutes} for dose {dose}")
        times = morning.today.times
        hours = times.clock[times.hour_starts].tolist()
        chances = zip(hours, schedule.hourly(proposal.propensity).tolist(), strict=True)
        hourly = {clock_text(hour): _probability(p) for hour, p in chances if p != 0}
        return Draw(minutes, _probability(draw.probability)), hourly


def tone(bricks: Bricks, morning: Morning, minutes: tuple[int, ...], dice: Dice) -> Draw[Tone]:
    if not minutes:
        return Draw((), 1.0)
    with bricks.blame("tone"):
        draw = bricks.tone.draw(morning, minutes, dice)
        tones = tuple(draw.values)
        if len(tones) != len(minutes) or not set(tones) <= set(morning.room.tones):
            raise ValueError(f"it drew {tones}, not {len(minutes)} of {morning.room.tones}")
        chances = {tone: float(chance) for tone, chance in draw.first_chances.items()}
        if chances and not (chances.get(tones[0]) and abs(sum(chances.values()) - 1) < ROUNDING):
            raise ValueError(f"first_chances sum to 1 and allow {tones[0]}, unlike {chances}")
        return Draw(tones, _probability(draw.probability), chances)


def _probability(value: float) -> float:
    if not 0 < value <= 1 + ROUNDING:
        raise ValueError(f"{value} is not the probability of something that can happen")
    return min(float(value), 1.0)
