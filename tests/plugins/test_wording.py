import re
import tomllib
from itertools import pairwise

import pytest

from scop_core import TONES, ScopError
from scop_plugins.phrasebook import SECTIONS, TEXTS
from tests.helpers import (
    DAY,
    MONDAY,
    at,
    make_coach,
    open_coach,
    run_days,
)

BOOKS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in TEXTS.glob("*.toml")}
ONE_TONE = {"tone_ceiling": "celebration", "rest_days": [], "max_per_week": 99}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_texts_vary_and_never_repeat_across_restarts(tmp_path, language):
    texts = []
    for offset in range(20):
        with open_coach(tmp_path, "09:00", "12:00", language=language, **ONE_TONE) as coach:
            texts += [message.text for message in run_days(coach, MONDAY + offset * DAY, 1)]
    assert all(first != second for first, second in pairwise(texts))
    assert set(BOOKS[language]["celebration"][:3]) <= set(texts)
    assert not any("{" in text for text in texts)


def test_both_languages_have_the_same_facts_in_every_tone():
    def facts(language, section):
        return [re.findall(r"{\w+}", text) for text in BOOKS[language][section]]

    assert all(facts("en", section) == facts("fr", section) for section in SECTIONS)


def test_a_reminder_read_hours_late_is_still_true():
    passing = r"\b(now|yet|still|soon|tonight|in \d+|haven't|so far"
    passing += r"|done|trained|maintenant|encore|bientôt|faite?)\b"
    texts = [text for book in BOOKS.values() for tone in TONES for text in book[tone]]
    assert [text for text in texts if re.search(passing, text, re.IGNORECASE)] == []


def test_the_persons_own_texts_get_real_facts_and_only_known_ones(tmp_path):
    folder = tmp_path / "ada"
    folder.mkdir()
    (folder / "wording.toml").write_text('celebration = ["Go, {name}", "{week}; {goal}; {slot}"]')
    settings = {"weekly_goal": 3, "slots": ["tuesday 18:30"], **ONE_TONE}
    coach = open_coach(folder, "09:00", "12:00", "19:00", "20:00", **settings)
    coach.log_workout(at(MONDAY, "07:00"), 30)
    texts = [message.text for message in run_days(coach, MONDAY, 2)]
    assert sorted(texts[:2]) == ["1 workout; 3 workouts; 18:30", "Go, ada"]
    assert texts[2:] == ["Go, ada"] * 2  # the slot has passed


def test_notices_are_translated():
    coach = make_coach(language="fr", injury_days=1)
    coach.reply(None, "injured", at(MONDAY, "07:00"))
    assert [m.text for m in run_days(coach, MONDAY, 2)] == [BOOKS["fr"]["notices"]["recovered"]]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('nuetral = ["Go"]', 'Did you mean "neutral"'),
        ('firm = ["Go", "{wek}"]', 'Did you mean "week"'),
        ('firm = ["{name.__class__}"]', "only the name of a fact"),
        ('firm = ["{name:>999999999}"]', "only the name of a fact"),
        ('firm = ["Go {"]', "lone brace"),
        ('firm = ["At {slot}"]', "needs no fact"),
        ("firm = []", "needs no fact"),
        ("firm = [1]", "in quotes"),
        ('weekdays = ["Mo"]', "7 texts"),
        ("weekdays = [1, 2, 3, 4, 5, 6, 7]", "7 texts"),
    ],
)
def test_a_mistake_in_the_persons_file_is_named(tmp_path, line, advice):
    (tmp_path / "wording.toml").write_text(line)
    with pytest.raises(ScopError, match=rf"wording\.toml.*{advice}"):
        open_coach(tmp_path)
