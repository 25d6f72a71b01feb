"""A run's judges: who they are, and their turn in a match."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from agents import judges
from agents.hosting.turns import Budget
from arena_games import catalog
from matches.judging import verdicts
from matches.models import Match, Move
from tournaments.config.profiles import Profile, ProfileError
from tournaments.models import Fixture
from tournaments.runner import move_events
from tournaments.runner.contestants import Contestant, settings_of
from tournaments.runner.journal import Journal


def with_judges(profile: Profile, setting: dict[str, Any]) -> tuple[Profile, dict[str, Any]]:
    """The site's panel is copied in if the run needs judges and names none."""
    judged = [game for game in profile.games if catalog.games()[game].judged]
    if not judged:
        return profile, setting
    if not profile.judges:
        if (bench := judges.sitting()) is None:
            raise ProfileError(
                f"{judged[0]} needs a judge. Name a model under judges, or give the site a panel "
                "with `arena judges`."
            )
        named = {f"judge {model.name[:70]}": model for model in bench.judges}
        copies = [settings_of(model).model_dump() | {"name": name} for name, model in named.items()]
        profile = Profile.model_validate(profile.model_dump() | {"judges": copies})
        hosted = setting.get("hosted", {}) | {name: model.pk for name, model in named.items()}
        setting = setting | {"hosted": hosted}
    return profile, setting


def check_impartial(profile: Profile, fixtures: Iterable[Fixture]) -> None:
    if conflicted := also_judging(profile):
        for fixture in fixtures:
            if catalog.games()[fixture.game].judged and (both := conflicted & {*fixture.lineup}):
                raise ProfileError(
                    f"{min(both)} is the same model as a judge, so it cannot play {fixture.game}."
                )


def also_judging(profile: Profile) -> set[str]:
    """The variants and fillers that are the same model as one of the judges."""
    return {
        player.name
        for player in (*profile.profiles, *profile.fillers)
        if any(judges.is_same_model(player.model, judge.model) for judge in profile.judges)
    }


def take_turn(
    match: Match,
    fixture: Fixture,
    profile: Profile,
    cast: Mapping[str, Contestant],
    pays: Budget,
    journal: Journal,
) -> None:
    """Raises `NoJudgeError` or `OverBudgetError`."""

    @contextmanager
    def with_events(match: Match, move: Move) -> Iterator[None]:
        with journal.entry() as entry:
            yield
            entry.add("verdict", match_id=match.pk, move=move.number, action=move.action)
            if match.ended:
                move_events.note_result(entry, fixture, match)

    endpoints = [(each.name, cast[each.name].endpoint_for(match.game)) for each in profile.judges]
    place = match.pk, match.move_count + 1
    panel = judges.asking(endpoints, place, profile.turn_seconds, pays, whole_only=True)
    models = [cast[name].settings.model if name else "" for name in fixture.lineup]
    verdicts.give(match, panel, around_commit=with_events, models=models)
