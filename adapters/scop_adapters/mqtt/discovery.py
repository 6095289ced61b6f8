"""The device that Home Assistant shows, and the state that its sensors read."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from scop_core import ANSWERS, DIMENSIONS, LABELS, BrickFailure, Desk, StatusView, TodayView

MAX_STATE_LENGTH = 255
MEASURED = {"state_class": "measurement"}
PERCENT = {"unit_of_measurement": "%", **MEASURED}
SENSORS: dict[str, dict[str, str]] = {
    "risk": {"name": "Risk of no workout", "icon": "mdi:sofa", **PERCENT},
    "week_workouts": {"name": "Workouts this week", "icon": "mdi:run", **MEASURED},
    "week_progress": {"name": "Weekly goal", "icon": "mdi:flag-checkered", **PERCENT},
    "week_reminders": {"name": "Reminders this week", "icon": "mdi:bell"},
    "next_reminder": {"name": "Next reminder", "device_class": "timestamp"},
    "plan": {"name": "Plan", "icon": "mdi:calendar-today"},
    "paused_until": {"name": "Paused until", "device_class": "date"},
    "health": {"name": "Health", "icon": "mdi:stethoscope", "entity_category": "diagnostic"},
    **{name: {"name": name.capitalize(), "icon": "mdi:gauge", **PERCENT} for name in DIMENSIONS},
}
BUTTONS: dict[str, tuple[str, str, dict[str, str]]] = {  # key: name, topic and request
    **{answer: (LABELS[answer], "reply", {"answer": answer}) for answer in ANSWERS},
    "pause": ("Pause for a week", "pause", {"reason": "break"}),
    "resume": ("Resume", "resume", {"first": "today"}),
}


def device_id(topic: str) -> str:
    return f"scop_{hashlib.sha256(topic.encode()).hexdigest()[:12]}"


def device(person: str, topic: str) -> dict[str, Any]:
    """Buttons have no availability: the broker keeps a press until the coach is back."""
    components: dict[str, dict[str, Any]] = {}
    for key, sensor in SENSORS.items():
        components[key] = {
            "platform": "sensor",
            "state_topic": f"{topic}/state",
            "value_template": f"{{{{ value_json.{key} }}}}",
            "availability_topic": f"{topic}/status",
            **sensor,
        }
    for key, (name, kind, request) in BUTTONS.items():
        components[key] = {
            "platform": "button",
            "name": name,
            "command_topic": f"{topic}/{kind}",
            "payload_press": json.dumps(request),
            "command_template": json.dumps(request | {"sent_at": "{{ utcnow().isoformat() }}"}),
        }
    components["message"] = {
        "platform": "event",
        "name": "Message",
        "state_topic": f"{topic}/message",
        "event_types": ["reminder", "congratulation", "notice"],
    }
    name = device_id(topic)
    for key, component in components.items():
        # On each, as Home Assistant ignores a device's QoS, and brokers keep no press at QoS 0.
        component |= {"qos": 1, "unique_id": f"{name}_{key}"}
    return {
        "device": {"identifiers": [name], "name": f"SCOP {person}", "model": "Sport coach"},
        "origin": {"name": "SCOP", "sw_version": version("scop")},
        "components": components,
    }


def state(desk: Desk) -> dict[str, Any]:
    """None shows as unknown."""
    today, status = TodayView(desk.coach, desk.now), StatusView(desk.coach, desk.now)
    problems = [f"problem with the {each.source}" for each in desk.coach.problems(desk.now)]
    pauses = desk.coach.pauses(today.day, today.day)
    values: dict[str, Any] = dict.fromkeys(SENSORS) | {
        "risk": _percent(today.decision.p0 if today.decision else None),
        "next_reminder": today.next_reminder,
        "plan": today.outlook[:MAX_STATE_LENGTH],
        "paused_until": max((pause.last for pause in pauses), default=None),
        "health": (desk.coach.why_mute(desk.now) or ", ".join(problems) or "ok")[:MAX_STATE_LENGTH],
    }
    with suppress(BrickFailure):
        done, goal = status.today.week_workouts, desk.coach.settings.weekly_goal
        values |= {name: _percent(each.mean) for name, each in status.today.belief.state.items()}
        values |= {"week_workouts": done, "week_reminders": status.week["reminders"]}
        values["week_progress"] = _percent(done / goal if goal else None)
    return values


def _percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)
