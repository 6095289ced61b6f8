from datetime import date

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from scop_core import (
    DIMENSIONS,
    Context,
    Day,
    Decision,
    Dice,
    Message,
    Reply,
    Span,
    Workout,
)
from scop_plugins.filter import ParticleFilter
from scop_plugins.maths import normal_noise
from tests.helpers import (
    DAY,
    MONDAY,
    TUESDAY,
    at,
    make_coach,
    open_coach,
    run_days,
)

FROZEN = {f"{name}_std": 0 for name in (*DIMENSIONS, "beta", "beta_side")} | {
    **dict.fromkeys(("habit_rate", "fatigue_per_load", "receptivity_rate", "receptivity_wear"), 0),
    "weariness_per_reminder": 0,
}


def day(offset, trained, dose=0, delivered=0, answered=0, **more):
    when = MONDAY + offset * DAY
    noon = at(when, "12:00")
    plan = {"drawn_dose": dose, "times": ("14:00",) * dose, "tone": ("neutral",) * dose}
    sent = {"sent_at": noon, "answerable": True, "attempts": 1}
    return Day(
        when,
        known=trained is not None,
        workouts=(Workout(at(when, "18:00"), more.pop("minutes", 40)),) if trained else (),
        decision=Decision(day=when, made_at=noon, reason="", **plan),
        messages=tuple(
            Message(n, when, "reminder", "sent", noon, "neutral", **sent) for n in range(delivered)
        ),
        replies=tuple(Reply(n, when, more.get("answer", "skip"), noon, n) for n in range(answered)),
        context=more.get("context", Context()),
        pause=more.get("pause"),
    )


def belief_after(days, seed=1, **options):
    brick = ParticleFilter(**options)
    state = brick.start(Dice(seed, date.min, "prior"))
    for each in days:
        state = brick.update(state, each, Dice(seed, each.date, "filter"))
    return brick.belief(state)


def on_grid(grid, mean, std):
    """A normal law on the grid, with the mass beyond each end put on that end, as clipping does."""
    edges = np.concatenate(([-np.inf], (grid[1:] + grid[:-1]) / 2, [np.inf]))
    return np.diff(stats.norm.cdf(edges, np.asarray(mean)[..., None], std))


def kernel(grid, mean, std, keep):
    return on_grid(grid, mean + keep * (grid - mean), std * np.sqrt(1 - keep**2))


def assert_agrees(estimate, grid, mass, within):
    mean = mass @ grid
    assert estimate.mean == pytest.approx(mean, abs=within)
    assert estimate.std == pytest.approx(np.sqrt(mass @ (grid - mean) ** 2), abs=within)


@pytest.mark.parametrize(("particles", "within"), [(1000, 0.03), (50_000, 0.005)])
def test_motivation_and_receptivity_agree_with_a_grid_posterior(particles, within):
    luck, grid = np.random.default_rng(0), np.linspace(0, 1, 201)
    joint = np.outer(on_grid(grid, 0.55, 0.2), on_grid(grid, 0.5, 0.2))  # M by R
    moves, days = (kernel(grid, 0.55, 0.2, 0.985), kernel(grid, 0.5, 0.2, 0.985)), []
    for offset in range(80):
        dose, trained = int(luck.integers(3)), [True, True, False, None][luck.integers(4)]
        answered = dose * (luck.random() < 0.2)
        days.append(day(offset, trained, dose, dose, answered))
        if trained is not None:
            chance = expit(
                -1.25 + grid[:, None] + 0.45 - 0.05 + grid * 0.5 * (1 - np.exp(-1.4 * dose))
            )
            reply = 0.05 + 0.6 * grid * (1 - 0.1)
            joint *= (
                chance if trained else (1 - chance) * (reply if answered else 1 - reply) ** dose
            )
        joint = moves[0].T @ (joint / joint.sum()) @ moves[1]
    free = {"motivation_std": 0.2, "receptivity_std": 0.2, "particles": particles}
    summary = belief_after(days, **FROZEN | free).summary
    assert abs(joint.sum(1) @ grid - 0.55) > 0.1, "the evidence must move the posterior"
    assert_agrees(summary["motivation"], grid, joint.sum(1), within)
    assert_agrees(summary["receptivity"], grid, joint.sum(0), within)


def test_beta_agrees_with_a_grid_posterior_and_learns_from_what_was_drawn():
    luck, grid = np.random.default_rng(1), np.linspace(-3, 4, 1401)
    mass, move, days = on_grid(grid, 0.5, 0.5), kernel(grid, 0.5, 0.5, 0.999), []
    for offset in range(400):
        dose = int(luck.integers(3))
        lift = 0.5 * (1 - np.exp(-1.4 * dose))
        trained = bool(luck.random() < expit(-0.3 + 2 * lift))
        days.append(day(offset, trained, dose))  # nothing was delivered
        mass = mass * expit((-0.3 + grid * lift) * (1 if trained else -1))
        mass = mass / mass.sum() @ move
    estimate = belief_after(days, **FROZEN | {"beta_std": 0.5, "particles": 20_000}).summary[
        "beta_dose"
    ]
    assert estimate.mean > 1
    assert_agrees(estimate, grid, mass, 0.03)


def test_beta_keeps_its_spread_through_ten_years():
    luck = np.random.default_rng(2)
    belief = belief_after(day(n, bool(luck.random() < 0.4), 2, 2) for n in range(3650))
    assert belief.summary["beta_dose"].std > 0.15
    assert len(np.unique(belief.parameters["beta_dose"])) > 950


def test_the_noise_is_standard_normal_and_independent():
    noise = normal_noise(np.random.default_rng(0), 9, 20_001)
    assert stats.kstest(noise.ravel(), "norm").statistic < 0.004
    assert np.abs(np.cov(noise) - np.eye(9)).max() < 0.035


SLOT = Context((Span(at(MONDAY, "18:00"), at(MONDAY, "19:00")),))
EARLY_SLOT = Context((Span(at(MONDAY, "08:00"), at(MONDAY, "09:00")),))


@pytest.mark.parametrize(
    ("name", "higher", "lower"),
    [
        ("motivation", day(0, True), day(0, False)),
        ("habit", day(0, True), day(0, False)),
        ("receptivity", day(0, False, 2, 2, 2), day(0, False, 2, 2, 0)),
        ("weariness", day(0, False, 1, 1, 1, answer="too_much"), day(0, False, 1, 1, 1)),
        ("fatigue", day(0, False, context=Context(readiness=0.2)), day(0, False)),
        ("reliability", day(0, True, context=SLOT), day(0, True, context=EARLY_SLOT)),
    ],
)
def test_evidence_alone_informs_each_dimension(name, higher, lower):
    rates = ("habit_rate", "receptivity_rate", "reliability_rate", "weariness_per_complaint")
    means = [belief_after([each], **dict.fromkeys(rates, 0)).mean(name) for each in (higher, lower)]
    assert means[0] > means[1] + 0.01


def test_weariness_and_fatigue_build_up_and_fade():
    hard = [day(n, True, 3, 3, minutes=200) for n in range(7)]
    tired, rested = belief_after(hard), belief_after(hard + [day(n, None) for n in range(7, 40)])
    assert tired.mean("weariness") > 0.3 > 0.13 > rested.mean("weariness")
    assert tired.mean("fatigue") > 0.3 > 0.07 > rested.mean("fatigue")


@pytest.mark.parametrize("quiet", [day(0, None, 2, 2), day(0, False, 2, 2, pause="illness")])
def test_unknown_and_paused_days_skip_the_correction(quiet):
    assert len(set(belief_after([quiet]).weights)) == 1


def test_one_done_counts_once():
    done, silent = (belief_after([day(0, True, 1, 1, n, answer="done")]) for n in (1, 0))
    assert (done.weights == silent.weights).all()


@pytest.mark.parametrize("seed", range(10))
def test_a_workout_with_no_reminder_raises_motivation_and_lowers_the_risk(seed):
    coach = make_coach(seed=seed, rest_days=["monday"])
    before = coach.plan(at(MONDAY, "08:00"))
    coach.log_workout(at(MONDAY, "18:00"), 60)
    after = coach.plan(at(TUESDAY, "08:00"))
    assert before.p0 == pytest.approx(0.57, abs=0.012)
    assert after.state["motivation"].mean > before.state["motivation"].mean
    assert after.p0 < before.p0


@pytest.mark.parametrize("answer", ["skip", "done"])
def test_three_ignored_reminders_lower_receptivity_and_the_dose(tmp_path, answer):
    def tuesday(folder, answered):
        with open_coach(folder, "09:00", "12:00", "15:00") as coach:
            for message in run_days(coach, MONDAY, 1):
                if answered:
                    coach.reply(message.id, answer, at(MONDAY, "19:00"))
        with open_coach(folder, shield={"ramp": False}) as coach:
            decision = coach.plan(at(TUESDAY, "08:00"))
        return decision.state["receptivity"].mean, sum(
            n * p for n, p in decision.propensity.items()
        )

    ignored, answered = tuesday(tmp_path / "a", False), tuesday(tmp_path / "b", True)
    assert ignored[0] < answered[0]
    assert ignored[1] < answered[1]
