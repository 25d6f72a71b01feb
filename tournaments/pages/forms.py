"""The forms that start an evaluation, a comparison or a league, and the one that sets a cap."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from agents.house import house_players
from agents.models import DEFAULT_DAILY_BUDGET, Kind, Player
from arena_games import bots, catalog
from arena_games.game import Game
from leaderboard import levels
from matches.matchmaking import queue
from matches.pages import level_choices
from tournaments import leagues, owned_runs, presets
from tournaments.config import suites
from tournaments.config.profiles import MAX_NAME_LENGTH
from tournaments.definitions import Definition

MOST_COMPARED = 8
MOST_ROUNDS = 1000
MOST_USD = 10**6
_NAMED_BOTS = {
    "level-0": ("random", "Random bot"),
    "level-5": ("reference", "Reference bot (level 5)"),
}


def cap_field(help_text: str, *, required: bool = False, **options: Any) -> forms.FloatField:
    limits: dict[str, Any] = {"min_value": 0, "max_value": MOST_USD, "required": required}
    return forms.FloatField(label="Cap, in US dollars", help_text=help_text, **limits, **options)


def _checkbox_field(label: str, **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, widget=forms.CheckboxSelectMultiple, **options)


def _bots() -> list[tuple[str, str]]:
    """Return every level that some game has, from the weakest up."""
    every = max(map(bots.levels, catalog.families()), key=len)
    named = [_NAMED_BOTS.get(level, (level, levels.name_of(level))) for level in every]
    return [*named, (bots.STRONGEST, "Each game's strongest")]


def _games(*, with_judged: bool) -> list[tuple[str, str]]:
    """Return the usual games, and then the main setting of every other open one."""
    playable = queue.playable_games()
    games = [game for game in catalog.games().values() if game.id in playable]
    main = [g for g in games if g.id.endswith("-v0") and (with_judged or not g.judged)]
    main.sort(key=lambda game: (game.id not in leagues.GAMES, game.title))
    return [(game.id, game.title) for game in main]


def evaluation_of(model: Player, suite: str) -> Definition:
    concurrency = owned_runs.usual_concurrency([model])
    return presets.evaluation(suites.find(suite), model, concurrency=concurrency)


class CapForm(forms.Form):
    cap = cap_field("For the whole run, with what it has spent so far.", required=True)


class EvaluationForm(forms.Form):
    suite = forms.ChoiceField(
        choices=[(name, name) for name in suites.NAMES], initial=suites.DEFAULT
    )
    cap = cap_field(
        "No call is made that could pass it. If it is too low, arena-eval-3, unseen and "
        "positions play fewer deals, and the other suites stop until you raise it. "
        "Empty gives the amount of the model's daily budget, if it has one."
    )


class ComparisonForm(forms.Form):
    models = _checkbox_field("Your models", error_messages={"required": "Choose a model."})
    other_prompt = forms.CharField(
        label="Another system prompt",
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="To compare two prompts, choose one hosted model and write the second here. "
        "It stays private, even if you publish the result.",
    )
    bots = _checkbox_field(
        "The house's bots",
        choices=_bots,
        required=False,
        help_text="Levels above 5 search ahead, and few games have them all.",
    )
    games = _checkbox_field(
        "Games", initial=leagues.GAMES, error_messages={"required": "Choose a game."}
    )
    rounds = forms.IntegerField(
        label="Rounds",
        initial=10,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="In a round, each pair plays each game from both sides. "
        "More rounds show smaller differences.",
    )
    cap = cap_field("Empty gives the amount of the models' daily budgets together.")

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        own = owned_runs.models_of(user).select_related("endpoint", "owner").order_by("name")
        self.models_offered = {str(model.pk): model for model in own}
        _offer(self, "models", [(key, model.name) for key, model in self.models_offered.items()])
        _offer(self, "games", _games(with_judged=user.is_staff))

    def clean(self) -> None:
        if self.errors:
            return
        given, models = self.cleaned_data, self.chosen()
        if len(models) > MOST_COMPARED:
            raise ValidationError(f"Choose at most {MOST_COMPARED} models.")
        if prompt := self._other_prompt():
            if len(models) > 1 or models[0].kind != Kind.HOSTED:
                raise ValidationError("Another prompt is for one hosted model. Choose just one.")
            if prompt == _as_typed(models[0].endpoint.system_prompt):
                raise ValidationError(f"{models[0].name} has that prompt already. Write another.")
        elif len(models) + len(given["bots"]) < 2:
            raise ValidationError("Choose a second model or a bot, or write another prompt.")
        for game in (catalog.games()[game] for game in given["games"]):
            if lacking := [bot for bot in given["bots"] if bot not in bots.policies(game)]:
                raise ValidationError(f"{_why_lacking(lacking[0], game)} Untick one of them.")

    def chosen(self) -> list[Player]:
        return [self.models_offered[key] for key in dict.fromkeys(self.cleaned_data["models"])]

    def definition(self) -> Definition:
        given, models = self.cleaned_data, self.chosen()
        entries: list[tuple[Player, dict[str, str]]] = [(model, {}) for model in models]
        if prompt := self._other_prompt():
            name = f"{models[0].name[: MAX_NAME_LENGTH - 15]} (other prompt)"
            entries.append((models[0], {"name": name, "system_prompt": prompt}))
        terms = {key: given[key] for key in ("games", "rounds")}
        terms["concurrency"] = owned_runs.usual_concurrency(models)
        return presets.comparison(entries, list(dict.fromkeys(given["bots"])), terms)

    def _other_prompt(self) -> str:
        return _as_typed(self.cleaned_data["other_prompt"])


class LeagueForm(forms.Form):
    name = forms.RegexField(
        r"^[^\x00-\x1f]+$",
        strip=True,
        max_length=100,
        initial="League",
        help_text="A new name begins a league. An existing one adds to that league.",
    )
    members = _checkbox_field(
        "Members to add",
        required=False,
        help_text="A league that begins with no model ticked takes in every one of this site's.",
    )
    games = _checkbox_field(
        "Games to add", required=False, help_text="None begins with the first four."
    )
    rounds = forms.IntegerField(
        label="Rounds",
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text=f"Empty keeps the league's, or begins with {leagues.ROUNDS}.",
    )
    cap = cap_field("For what is played now.", required=True, initial=DEFAULT_DAILY_BUDGET)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        models = [(each.slug, each.name) for each in house_players() if each.kind == Kind.HOSTED]
        _offer(self, "members", [*models, *_bots()])
        _offer(self, "games", _games(with_judged=True))

    def changes(self) -> leagues.Changes:
        given = self.cleaned_data
        terms = {"rounds": given["rounds"]} if given["rounds"] else {}
        return leagues.Changes(given["members"], given["games"], terms, given["cap"])


def _why_lacking(bot: str, game: Game) -> str:
    if bot in bots.LEVELS and bots.levels(game):
        return level_choices.why_missing(bot, game)
    return f"{game.title} has no {bot} bot."


def _offer(form: forms.Form, name: str, choices: Sequence[tuple[str, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.MultipleChoiceField)
    field.choices = choices


def _as_typed(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
