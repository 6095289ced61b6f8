"""Turns a tone into words, from a file of texts that the person can override."""

import attrs

from scop_core import Brief, Dice, Notice, Person, Text, Today
from scop_plugins.phrasebook import Phrasebook, load_phrasebook


@attrs.frozen
class TemplateWording:
    """Several texts for each tone, with the day's facts, never the same twice running."""

    person: Person
    can_be_discreet = True
    _book: Phrasebook = attrs.field(init=False)

    @_book.default
    def _load(self) -> Phrasebook:
        return load_phrasebook(self.person)

    def write(self, brief: Brief, dice: Dice) -> Text:
        facts = self._facts(brief.today)
        section: str = "congratulation" if brief.kind == "congratulation" else brief.tone
        if brief.is_discreet:
            facts = {"weekday": facts["weekday"]}
            section = "discreet_congratulation" if brief.kind == "congratulation" else section
        usable = {t.id: t for t in self._book.texts[section] if t.needs <= facts.keys()}
        usable = usable or {t.id: t for t in self._book.texts["discreet"]}
        # Resting half of them varies the words, and still leaves something to chance.
        resting = list(dict.fromkeys(each for each in brief.recent if each in usable))
        fresh = [each for each in usable if each not in resting[: len(usable) // 2]]
        # A planned slot is the most useful thing that a reminder can mention.
        chosen = fresh[dice.pick([3 if "slot" in usable[each].needs else 1 for each in fresh])]
        return Text(usable[chosen].text.format_map(facts), chosen)

    def translate(self, notice: Notice) -> str:
        template = self._book.notices.get(notice.topic)
        if template and template.needs <= notice.facts.keys():
            return template.text.format_map(notice.facts)
        return notice.text

    def _facts(self, today: Today) -> dict[str, str]:
        """Only what is known, worth saying, and still true if it is read hours later."""
        book, settings = self._book, today.settings
        facts = {"name": self.person.name, "weekday": book.weekdays[today.date.weekday()]}
        week = today.week_workouts
        if week and all(day.outcome is not None or day.pause for day in today.earlier_this_week):
            facts["week"] = book.workouts(week)
        if settings.weekly_goal:
            facts["goal"] = book.workouts(settings.weekly_goal)
        if slots := [slot for slot in today.day.context.slots if slot.start > today.now]:
            facts["slot"] = f"{slots[0].start.astimezone(settings.timezone):%H:%M}"
        if today.day.trained and all(workout.source != "reply" for workout in today.day.workouts):
            facts["minutes"] = f"{today.day.minutes:.0f}"
        return facts
