"""The morning, as one pure function: no clock, no database and no network."""

from scop_core import draws
from scop_core.bricks import Bricks, Morning, Proposal
from scop_core.day import Today
from scop_core.decision import Decision, Limit
from scop_core.dice import Dice
from scop_core.phrases import count
from scop_core.shield import Room
from scop_core.timetable import clock_text


def decide(bricks: Bricks, today: Today) -> tuple[Morning, Decision]:
    """From the updated belief to the logged decision: risk, shield, dose, times and tone."""
    seed = today.settings.seed
    dice = {stage: Dice(seed, today.date, stage) for stage in ("dose", "times", "tone")}

    forecast = draws.forecast(bricks, today)
    room = Room.left_by(bricks.shield, today)
    morning = Morning(today, forecast, room, bricks)
    proposal = draws.propose(bricks, morning)
    dose = dice["dose"].pick(list(proposal.propensity.values()))
    minutes, hourly = draws.place(bricks, morning, proposal, dose, dice["times"])
    tones = draws.tone(bricks, morning, minutes.values, dice["tone"])

    return morning, Decision(
        day=today.date,
        made_at=today.now,
        reason=_explain(morning, proposal, dose),
        available=room.max_dose > 0,
        excused=any(cap.excuses for cap in room.caps.values()),
        p0=forecast.p0,
        floor=proposal.floor,
        utilities=proposal.utilities,
        propensity=proposal.propensity,
        drawn_dose=dose,
        times=tuple(clock_text(int(today.times.clock[minute])) for minute in minutes.values),
        tone=tones.values,
        dose_probability=proposal.propensity[dose],
        times_probability=minutes.probability,
        tone_probability=tones.probability,
        instants=tuple(map(today.times.instant, minutes.values)),
        hourly_chance=hourly,
        first_tone_chances=tones.first_chances,
        workout_chance_silent=forecast.chance(0),
        workout_chance_reminded=_chance_if_reminded(morning, proposal),
        state=today.belief.state,
        limits=tuple(Limit(rule, c.reason, c.dose, c.ceiling) for rule, c in room.caps.items()),
        open_spans=room.spans(),
        policy_stamp=proposal.stamp,
        rolls={stage: tuple(each.rolls) for stage, each in dice.items()},
    )


def _chance_if_reminded(morning: Morning, proposal: Proposal) -> float | None:
    reminded = {dose: p for dose, p in proposal.propensity.items() if dose and p}
    if not reminded:
        return None
    weighted = sum(p * morning.forecast.chance(dose) for dose, p in reminded.items())
    return weighted / sum(reminded.values())


def _explain(morning: Morning, proposal: Proposal, dose: int) -> str:
    if morning.room.max_dose == 0:
        return f"No reminder, because {morning.room.why_silent}."
    risk = f"Left alone, the risk that you do not train is {morning.forecast.p0:.0%}."
    drawn = count(dose, "reminder") if dose else "silence"
    if proposal.propensity[dose] < 1:
        chance = proposal.propensity[dose]
        return f"{risk} The coach drew {drawn}, as it does on {chance:.0%} of such days."
    binding = [cap.reason for cap in morning.room.caps.values() if cap.dose == dose]
    limit = f", and no more because {binding[0]}" if binding else ""
    return f"{risk} The coach chose {drawn}{limit}."
