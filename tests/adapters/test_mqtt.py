"""Against a real mosquitto."""

import json
import os
import resource
import subprocess
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

import jinja2
import pytest
from paho.mqtt import client as mqtt

from scop_adapters.mqtt.notifier import MqttNotifier
from scop_core import DIMENSIONS
from scop_core.testing import check_brick
from scop_core.testing.adapters import AWKWARD_TEXT
from tests.helpers import DAY, HOUR, facts, wait_for
from tests.service import add_person


class Hub:
    """Plays Home Assistant: it knows only what discovery tells it."""

    def __init__(self, port):
        self.heard, subscribed = [], []
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        self.client.on_connect = lambda client, *_: client.subscribe("#", 1)
        self.client.on_subscribe = lambda *_: subscribed.append(True)
        self.client.on_message = lambda *args: self.heard.append((args[2].topic, args[2].payload))
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        wait_for(lambda: subscribed)

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()

    def on(self, ending):
        return [json.loads(payload) for topic, payload in self.heard if topic.endswith(ending)]

    def component(self, key):
        return wait_for(lambda: self.on("/config"))[-1]["components"][key]

    def sensor(self, key):
        sensor = self.component(key)
        state = wait_for(lambda: self.on(sensor["state_topic"]))[-1]
        return jinja2.Template(sensor["value_template"]).render(value_json=state)

    def press(self, key, now=None):
        button = self.component(key)
        template = jinja2.Template(button["command_template"])
        payload = template.render(utcnow=lambda: now or datetime.now(UTC))
        self.client.publish(
            button["command_topic"], payload, button.get("qos", 0)
        ).wait_for_publish(5)

    def publish(self, topic, payload, retain=False):
        self.client.publish(topic, payload, 1, retain).wait_for_publish(5)


@pytest.fixture
def hub(mosquitto):
    mosquitto.start()
    with closing(Hub(mosquitto.port)) as hub:
        yield hub


@pytest.fixture
def ada(scop, mosquitto, hub):
    add_person(scop.home, notifiers=mosquitto.settings())
    scop("tick")
    return scop


def test_a_button_ends_the_day_and_the_sensors_follow(service, mosquitto, hub):
    service.add(notifiers=mosquitto.settings(), weekly_goal=4)
    service.start()
    (reminder,) = wait_for(lambda: hub.on(hub.component("message")["state_topic"]))
    assert (reminder["event_type"], len(reminder["buttons"])) == ("reminder", 5)
    wait_for(lambda: hub.sensor("week_reminders") == "1")
    assert datetime.fromisoformat(hub.sensor("next_reminder")) > datetime.now(UTC)
    assert all(0 <= int(hub.sensor(key)) <= 100 for key in ("risk", *DIMENSIONS))
    assert hub.sensor("health") == "ok"
    hub.press("skip")
    wait_for(lambda: hub.sensor("next_reminder") == "None", seconds=5)
    assert service.fates() == ["sent", "cancelled", "cancelled"]
    assert hub.sensor("plan") == "No more reminders today, because you said not today."
    hub.publish("scop/ada/workout", '{"minutes": 40, "sport": "run"}')
    wait_for(lambda: hub.sensor("week_progress") == "25", seconds=5)
    service.stop()
    wait_for(lambda: hub.heard[-1] == (hub.component("risk")["availability_topic"], b"offline"))
    day = service.next_observation()
    assert ([reply.answer for reply in day.replies], day.minutes) == (["skip"], 40)


def test_requests_outlast_a_killed_service_and_a_restarted_broker(service, mosquitto, hub):
    service.add(notifiers=mosquitto.settings())
    service.start()
    wait_for(lambda: hub.on("/message") and service.fates()[0] == "sent")
    service.process.kill()
    wait_for(lambda: ("scop/ada/status", b"offline") in hub.heard)
    hub.publish(hub.component("later")["command_topic"], hub.component("later")["payload_press"])
    hub.publish("scop/ada/workout", '{"minutes": 40}')
    mosquitto.stop()
    mosquitto.start()
    service.start()
    wait_for(lambda: "Took a workout" in service.log)
    mosquitto.stop()
    mosquitto.start()
    with closing(Hub(mosquitto.port)) as new_hub:
        new_hub.press("pause")
        wait_for(lambda: "Took a pause" in service.log)
        wait_for(lambda: new_hub.sensor("paused_until") != "None")
    service.stop()
    stored = facts(service.home / "ada")
    assert [len(stored[table]) for table in ("replies", "workouts", "pauses")] == [1, 1, 1]


def test_a_press_that_waited_overnight_counts_for_its_own_day(ada, hub):
    hub.press("done", ada.now + HOUR)
    hub.publish("scop/ada/reply", "skip")
    hub.publish("scop/ada/workout", '{"minutes": 20, "start": "2027-01-02T10:00"}')
    ada.now += DAY
    ada("tick")
    assert [each["day"] for each in ada.json("workouts")] == ["2027-01-02", "2027-01-04"]
    assert "no sent_at" in wait_for(lambda: hub.on("/result")[2:] and hub.on("/result"))[1]["text"]
    assert len(facts(ada.home / "ada")["replies"]) == 1


def test_a_retained_request_counts_once_and_a_token_is_a_reply(ada, hub):
    hub.publish(
        "scop/ada/reply", wait_for(lambda: hub.on("/message"))[0]["buttons"][0]["token"], True
    )
    ada("tick")
    assert 'Took back "Done"' in ada("reply", "--undo")
    ada("tick")
    assert ada.json("workouts") == []


def test_bad_requests_are_answered_and_change_nothing(ada, hub):
    before = facts(ada.home / "ada")
    junk = [b"\xff", "[" * 3000, " " * 5000, '{"minutes": -1}', '{"minutes": 9, "sent_at": "1999"}']
    for payload in junk:
        hub.publish("scop/ada/workout", payload)
    ada("tick")
    wait_for(lambda: len(hub.on("/result")) == len(junk))
    assert not any(result["ok"] for result in hub.on("/result"))
    assert facts(ada.home / "ada") == before


@pytest.mark.parametrize("sends", [True, False])
def test_with_no_subscriber_or_only_sensors_the_next_channel_has_the_message(
    scop, mosquitto, sends
):
    mosquitto.start()
    add_person(scop.home, notifiers=mosquitto.settings(sends=sends) | {"console": True})
    assert "[ada] " in scop("tick")
    assert ("Nothing is subscribed" in scop("status")) == sends


@pytest.fixture
def many_open_files():
    """As in a home of many people: the next socket's number is beyond what select() takes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        for _ in range(1024):
            stack.enter_context(Path(os.devnull).open())
        yield


def test_it_works_with_over_a_thousand_files_open(scop, mosquitto, hub, many_open_files):
    add_person(scop.home, notifiers=mosquitto.settings())
    scop("tick")
    assert "Problem" not in scop("status")
    assert wait_for(lambda: hub.on("/message"))[0]["event_type"] == "reminder"


def test_a_login_over_tls(scop, mosquitto):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key"]
    names = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1", "-out", "cert"]
    for command in (
        ["openssl", "req", "-x509", *key, *names],
        ["mosquitto_passwd", "-c", "-b", "users", "ada", "hunter2"],
    ):
        subprocess.run(command, cwd=mosquitto.folder, check=True, capture_output=True)
    mosquitto.start("certfile cert", "keyfile key", "password_file users")
    login = {"username": "ada", "password": "hunter2", "ca_file": str(mosquitto.folder / "cert")}
    for options, advice in [
        ({"tls": True}, "certificate verify failed"),
        (login | {"password": "wrong"}, "Check username and password"),
    ]:
        add_person(scop.home, notifiers=mosquitto.settings(**options))
        assert advice in scop("doctor", fails=True)
    add_person(scop.home, notifiers=mosquitto.settings(**login))
    assert 'notifier "mqtt": It answers' in scop("doctor")


def test_a_missing_extra_gives_its_install_command(scop, monkeypatch):
    monkeypatch.setattr("scop_core.extras.find_spec", lambda _: None)
    add_person(scop.home, notifiers={"mqtt": {"host": "127.0.0.1"}, "console": True})
    output = scop("tick", fails=True)
    assert ("[mqtt]" in output, "[ada] " in output) == (True, True)


def test_it_passes_the_kit(mosquitto, hub):
    check_brick("notifier", MqttNotifier, **mosquitto.settings()["mqtt"])
    assert wait_for(lambda: hub.on("/message"))[0]["text"] == AWKWARD_TEXT
