"""The bricks, the presets that choose them, and the commands that study them."""

import click

from scop_core import Preset, Registry, hookimpl
from scop_plugins.filter import ParticleFilter
from scop_plugins.shield import comeback, ignored, injury, overload, personal, ramp, stale
from scop_plugins.wording import TemplateWording

CLASSIC = Preset(
    {
        "filter": "particles",
        "risk": "drift",
        "utility": "saturating",
        "policy": "softmax",
        "timing": "hard_core",
        "tone": "ordinal",
        "wording": "templates",
        "shield": {
            "injury": True,
            "overload": True,
            "return": True,
            "after_pause": True,
            "ramp": True,
            "ignored": True,
        },
    },
    summary="The model of the SCOP article.",
)
ADAPTIVE = Preset(
    {
        **CLASSIC.settings,
        "risk": "rhythm",
        "utility": "look_ahead",
        "policy": "bounded",
        "timing": "routine",
        "tone": "favourite",
    },
    summary="Learns your hours and your response, and sends few reminders.",
)


@hookimpl
def register_bricks(register: Registry) -> None:
    register.preset("classic", CLASSIC)
    register.filter("particles", ParticleFilter)
    register.risk("drift", "scop_plugins.risk:DriftRisk")
    register.utility("saturating", "scop_plugins.utility:SaturatingUtility")
    register.policy("softmax", "scop_plugins.policy:SoftmaxPolicy")
    register.timing("hard_core", "scop_plugins.timing:HardCoreTiming")
    register.tone("ordinal", "scop_plugins.tone:OrdinalTone")
    register.wording("templates", TemplateWording)

    register.preset("adaptive", ADAPTIVE)
    register.risk("rhythm", "scop_plugins.adaptive.risk:RhythmRisk")
    register.utility("look_ahead", "scop_plugins.adaptive.utility:LookAhead")
    register.policy("bounded", "scop_plugins.adaptive.policy:BoundedPolicy")
    register.timing("routine", "scop_plugins.adaptive.timing:RoutineTiming")
    register.tone("favourite", "scop_plugins.adaptive.tone:FavouriteTone")

    register.panel("effects", "scop_plugins.effects.panel:EffectsPanel")

    register.shield("pause", personal.Paused)
    register.shield("rest_days", personal.RestDays)
    register.shield("trained", personal.AlreadyTrained)
    register.shield("replies", personal.Replies)
    register.shield("weekly_goal", personal.WeeklyGoal)
    register.shield("window", personal.Window)
    register.shield("busy", personal.Busy)
    register.shield("weekly_cap", personal.WeeklyCap)
    register.shield("daily_cap", personal.DailyCap)
    register.shield("tone_ceiling", personal.ToneCeiling)
    register.shield("stale_tracker", stale.StaleTracker)

    register.shield("injury", injury.Injury)
    register.shield("overload", overload.Overload)
    register.shield("return", comeback.Return)
    register.shield("after_pause", comeback.AfterPause)
    register.shield("ramp", ramp.Ramp)
    register.shield("ignored", ignored.Ignored)


@hookimpl
def register_commands(cli: click.Group) -> None:
    from scop_plugins.backtest.command import backtest
    from scop_plugins.effects import commands

    for command in (commands.report, commands.what_if, commands.effects, backtest):
        cli.add_command(command)
