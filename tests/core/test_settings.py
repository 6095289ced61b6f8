from datetime import time

import attrs
import pytest

from scop_core import BrickFailure, Coach, Preset, ScopError, Secret, hookimpl
from scop_core.registry import SINGLE_KINDS
from tests.helpers import (
    MONDAY,
    Alarm,
    Offering,
    at,
    make_coach,
)


def refusal(folder, text):
    (folder / "settings.toml").write_text(text)
    with pytest.raises(ScopError) as caught:
        Coach.open(folder)
    assert str(caught.value).startswith(str(folder / "settings.toml"))
    return str(caught.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('windw = "07:00-21:00"', ['"windw"', '"window"']),
        ('tone = "ordnal"', ["tone", '"ordnal"', '"ordinal"']),
        ('preset = "clasic"', ["preset", '"classic"']),
        ("shield.rmap = false", ["shield.rmap", '"ramp"']),
        ("notifiers.aprise = {}", ["notifiers.aprise", '"apprise"']),
        ("policy.temprature = 1", ["[policy]", '"temprature"', '"temperature"']),
        ("shield.overload.ratio = 0", ["[shield.overload]", "ratio", "1 to 100"]),
        ('rest_days = ["sundy"]', ["rest_days", '"sunday"']),
        ('language = "de"', ["language", "en, fr"]),
        ('window = "9-5"', ["window", '"07:30"']),
        ('window = { mondy = "off" }', ["window", '"monday"']),
        ('window = "off"', ["window", "scop pause"]),
        ('plan_at = "22:00"', ["plan_at", "after the window"]),
        ('max_per_day = "6"', ["max_per_day", "whole number"]),
        ("max_per_day = true", ["max_per_day", "whole number"]),
        ("max_per_week = -1", ["max_per_week", "0 to 168"]),
        ("policy.temperature = nan", ["temperature", "finite"]),
        ('preset = "classic"\npolicy.min_propensity = 0.2', ["min_propensity", "7 doses"]),
        ('slots = ["18:30"]', ["slots", "tuesday 18:30"]),
        ("shield.window = false", ["shield.window", "stays on"]),
        ('shield = ["ramp"]', ["shield", "[shield.NAME]"]),
        ("notifiers.apprise = {}", ['"urls" is missing']),
        ("[shield.ramp]\nweekly_goal = 3", ["weekly_goal", "above the first table"]),
        ("[shield]\nweekly_goal = 3", ["weekly_goal", "above the first table"]),
        ('shield.ramp = "false"', ["shield.ramp", "without quotes"]),
        ('slots = ["friday 19:00-18:00"]', ["slots", "12 hours"]),
        ('plan_at = "09:30"\nwindow.friday = "07:00-09:00"', ["plan_at", "friday"]),
        ("seed = ", ["not valid TOML", "line 2"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, line, words):
    message = refusal(tmp_path, f'timezone = "UTC"\n{line}\n')
    assert all(word in message for word in words), message


@pytest.mark.parametrize("zone", ["Europe/Pari", "paris", "europe/pariss", "../Europe/Paris"])
def test_a_wrong_zone_names_the_nearest(tmp_path, zone):
    message = refusal(tmp_path, f'timezone = "{zone}"')
    assert "timezone" in message
    assert 'Did you mean "Europe/Paris"?' in message


def test_the_zone_is_never_guessed(tmp_path):
    assert '"timezone" is missing' in refusal(tmp_path, "seed = 1")


def test_a_secret_in_the_wrong_place_is_not_echoed(tmp_path):
    for line in ('notifiers.apprise = "mailto://me:hunter2@x"', 'tone_ceiling = "json://hunter2"'):
        assert "hunter2" not in refusal(tmp_path, f'timezone = "UTC"\n{line}')


def test_a_decision_logs_the_bricks_but_no_secret():
    @attrs.frozen
    class Remote:
        token: Secret

        def limit(self, today):
            return None

    shield = {"remote": {"token": "hunter2"}}
    coach = make_coach(shield=shield, tone={"risk": 1}, plugins=[Offering(shield_remote=Remote)])
    logged = coach.plan(at(MONDAY, "08:00")).settings
    assert (logged["tone"]["use"], logged["tone"]["risk"]) == ("ordinal", 1)
    assert logged["shield"]["remote"] == {"use": "remote", "token": "[secret]"}


def test_a_file_saved_by_windows_reads_the_same(tmp_path):
    text = 'timezone = "UTC"\r\nrest_days = "Sunday"\r\nday_start = 05:00:00\r\n'
    (tmp_path / "settings.toml").write_bytes(text.encode("utf-8-sig"))
    with Coach.open(tmp_path) as coach:
        assert (coach.settings.rest_days, coach.settings.day_start) == (("sunday",), time(5))


def test_a_strangers_preset_keeps_the_persons_limits_and_can_be_overridden():
    classic = make_coach().setup.record

    class Plugin:
        @hookimpl
        def register_bricks(self, register):
            bricks = {kind: classic[kind]["use"] for kind in SINGLE_KINDS}
            policy = {"use": "softmax", "temperature": 1, "max_dose": 2}
            register.preset("bare", Preset(bricks | {"policy": policy}))

    bricks = make_coach(preset="bare", policy={"max_dose": 3}, plugins=[Plugin()]).setup.bricks
    assert (bricks.policy.temperature, bricks.policy.max_dose) == (1, 3)
    assert {"window", "pause", "daily_cap"} <= set(bricks.shield)
    assert "ramp" not in bricks.shield


def test_two_plugins_with_one_name_are_refused_whatever_their_order():
    with pytest.raises(ScopError, match=r'Both .* offer a policy "alarm"'):
        make_coach("09:00", plugins=[Offering(policy_alarm=Alarm)])


@pytest.mark.parametrize("method", ["__attrs_post_init__", "start"])
def test_a_brick_that_quotes_its_secret_does_not_leak_it(method):
    def complain(self):
        raise ValueError(f"{self.token.value} was refused")

    body = {"update": complain, "start": lambda self: None, method: complain}
    cls = attrs.make_class("Remote", {"token": attrs.field(type=Secret)}, class_body=body)
    options = {"shield": {"remote": {"token": "hunter2"}}, "plugins": [Offering(shield_remote=cls)]}
    with pytest.raises((ScopError, BrickFailure), match=r"\[secret\] was refused"):
        make_coach(**options).today(at(MONDAY, "08:00"))
