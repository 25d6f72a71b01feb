"""The form for a definition. It only gathers text: `checking` judges that, as it does a file."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict

from arena_lib import stale_pages
from arena_lib.mistakes import Fault
from competitions.config.definition import (
    FINALS_KEYS,
    MOST_PHASES,
    MOST_TRACKS,
    Definition,
    PhasePlan,
    Track,
)
from competitions.pages.game_picker import GamePicker


def _text(label: str, help_text: str = "", widget: Any = None) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


def _number(label: str, help_text: str = "", step: str = "1") -> forms.CharField:
    return _text(label, help_text, forms.NumberInput({"step": step}))


def _choice(label: str, choices: dict[str, str], help_text: str = "") -> forms.CharField:
    return _text(label, help_text, forms.Select(choices=list(choices.items())))


def _moment(label: str, help_text: str) -> forms.CharField:
    return _text(label, help_text, forms.TextInput({"type": "datetime-local", "step": "1"}))


class MainForm(forms.Form):
    name = _text("Name")
    slug = _text("Short name", "For its address, such as winter-cup. It cannot change.")
    rules = _text("Rules", "Plain text, shown on its page.", forms.Textarea({"rows": 5}))
    max_entries = _number("Entries for each team")
    embargo = _choice("Replies and reasoning", {"true": "Secret until release", "false": "Public"})
    divisions = _text("Divisions", "Optional. Put commas between them.")
    fillers = _text(
        "Who may fill a seat", "Empty is nobody. Or name house players, such as House Random Bot."
    )
    organisers = _text("Organisers", "Their usernames, with commas between. You are always one.")
    license = _text("Licence of the released data", "Optional, such as CC BY 4.0.")


class TrackForm(forms.Form):
    name = _text("Name", "To remove a track, clear its name and untick its games.")
    games = _text("Games", widget=GamePicker)
    min_matches = _number("Matches to qualify, in each game")
    rating = _choice(
        "A win by forfeit on a ladder",
        {"clean": "Is not rated", "all": "Is rated"},
        "In a final it always counts.",
    )


class PhaseForm(forms.Form):
    name = _text("Name", "To remove a phase, clear its name.")
    format = _choice("Format", {"ladder": "Ladder", "final": "Final"})
    hide_standings = _choice("Standings", {"false": "Shown", "true": "Hidden until it closes"})
    opens = _moment("Opens (UTC)", "Empty: the first phase at once, a later one when you say.")
    closes = _moment("Closes (UTC)", "Empty: when you say, or when a final has been played.")
    in_progress = _choice(
        "Matches in progress at the close", {"finish": "Count", "void": "Are void"}
    )
    top = _number("Teams in each track and division")
    matches = _number(
        "Matches for each entry, in each game", "Raised if an even schedule needs more."
    )
    window_minutes = _number("Minutes for each round", step="any")
    deals = _choice(
        "Deals",
        {"auto": "As suits the game", "mirrored": "Played from every seat", "fresh": "Always new"},
        "A game with secrets or dice gets new deals, so that no agent can remember one.",
    )


_PARTS: dict[str, tuple[type[forms.Form], Any, int]] = {
    "tracks": (TrackForm, Track, MOST_TRACKS),
    "phases": (PhaseForm, PhasePlan, MOST_PHASES),
}
NEW = {
    "tracks": [{"name": "Main"}],
    "phases": [{"name": "Qualifying", "format": "ladder"}, {"name": "Final", "format": "final"}],
}


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%S}"
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _fields(prefix: str, model: Any, values: dict[str, Any]) -> dict[str, str]:
    """Return the form data that shows these values, with the model's defaults for the rest."""
    defaults = {key: f.default for key, f in model.model_fields.items() if not f.is_required()}
    shown = {key: value for key, value in (defaults | values).items() if key not in _PARTS}
    return {f"{prefix}{key}": _as_text(value) for key, value in shown.items()}


class DefinitionForm:
    def __init__(self, data: dict[str, str]) -> None:
        self.main = MainForm(data)
        self.parts = {
            key: [form(data, prefix=f"{key}-{n}") for n in range(most) if f"{key}-{n}-name" in data]
            for key, (form, _, most) in _PARTS.items()
        }
        self.refused = False

    @classmethod
    def showing(cls, values: dict[str, Any]) -> "DefinitionForm":
        data = _fields("", Definition, values)
        for key, (_, model, _) in _PARTS.items():
            for number, part in enumerate(values[key]):
                data |= _fields(f"{key}-{number}-", model, {"name": ""} | part)
        return cls(data)

    @classmethod
    def posted(cls, posted: QueryDict) -> "DefinitionForm":
        """Return the posted form, with one more track or phase if that button was pressed."""
        data = {key: str(posted[key]) for key in posted}
        data |= {key: ", ".join(posted.getlist(key)) for key in data if key.endswith("-games")}
        if (key := data.get("add", "")) in _PARTS:
            number = len(cls(data).parts[key])
            data |= _fields(f"{key}-{number}-", _PARTS[key][1], {"name": ""})
        return cls(data)

    def state(self) -> dict[str, str]:
        """Return each field's text under a label that a visitor would know, for `stale_pages`."""
        counts = {f"the number of {key}": str(len(parts)) for key, parts in self.parts.items()}
        return {label: _text_of(field) for label, field in self._labelled_fields()} | counts

    def merged_with(self, stored: "DefinitionForm", posted: QueryDict) -> "DefinitionForm":
        """Return the stored form with the changes that were typed into this out-of-date one.

        Where somebody else has changed the same field, it is marked with their text.
        """
        typed = {
            field.html_name: _text_of(field)
            for label, field in self._labelled_fields()
            if not stale_pages.was_shown(posted, label, _text_of(field))
        }
        merged = DefinitionForm({**stored.main.data, **typed})
        current = stored.state()
        for label, field in merged._labelled_fields():
            theirs = current.get(label, _text_of(field))
            if theirs != _text_of(field) and not stale_pages.was_shown(posted, label, theirs):
                problem = f"Saving would replace this, which was saved meanwhile: {theirs}"
                field.form.add_error(field.name, problem if theirs else f"{problem}nothing.")
        return merged

    def _labelled_fields(self) -> Iterator[tuple[str, forms.BoundField]]:
        for field in self.main:
            yield f"\u201c{field.label}\u201d", field
        for key, parts in self.parts.items():
            for number, part in enumerate(parts, 1):
                for field in part:
                    yield f"\u201c{field.label}\u201d of {key.removesuffix('s')} {number}", field

    def _filled(self, key: str) -> list[forms.Form]:
        return [form for form in self.parts[key] if {"name", "games"} & _given(form).keys()]

    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = _given(self.main)
        for key in _PARTS:
            values[key] = [_given(form) for form in self._filled(key)]
        for phase in values["phases"]:
            for key in FINALS_KEYS if phase.get("format") != "final" else ():
                phase.pop(key, None)
        return values

    def add_faults(self, faults: Sequence[Fault]) -> None:
        self.refused = True
        for place, problem in faults:
            form: forms.Form = self.main
            rest = list(place)
            if place[0] in _PARTS and len(place) > 2:
                form, rest = self._filled(str(place[0]))[int(place[1])], list(place[2:])
            missing = "tick at least one game." if rest[0] == "games" else "fill this in."
            problem = problem.replace("this key is required. Add it.", missing)
            if rest[0] in form.fields:
                form.add_error(str(rest[0]), problem[0].upper() + problem[1:])
            else:
                self.main.add_error(None, f"{str(place[0]).capitalize()}: {problem}")


def _text_of(field: forms.BoundField) -> str:
    """Return a field's text as it was shown. Browsers change line ends, and drop zero seconds."""
    text = str(field.data or "").replace("\r\n", "\n")
    is_a_time = getattr(field.field.widget, "input_type", "") == "datetime-local"
    return text.removesuffix(":00") if is_a_time and text.count(":") == 2 else text


def _given(form: forms.Form) -> dict[str, str]:
    texts = {field.name: _text_of(field) for field in form}
    return {name: text for name, text in texts.items() if text.strip()}
