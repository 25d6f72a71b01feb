"""A run's judges: who they are, and whom they may not judge."""

from collections.abc import Iterable

from agents import judges
from agents.models import Player
from arena_games import catalog
from tournaments.config.profiles import Profile, ProfileError
from tournaments.models import Fixture
from tournaments.playing.contestants import settings_of


def with_judges(profile: Profile) -> tuple[Profile, dict[str, Player]]:
    """Return the profile, with the site's panel as its judges if it needs some and names none.

    Also returns the stored models of the judges that were added, by name.
    """
    judged = [game for game in profile.games if catalog.games()[game].judged]
    if profile.judges or not judged:
        return profile, {}
    if (bench := judges.active_panel()) is None:
        raise ProfileError(
            f"{judged[0]} needs a judge. Name a model under judges, or give the site a panel "
            "with `arena judges`."
        )
    named = {f"judge {model.name[:70]}": model for model in bench.judges}
    copies = [settings_of(model).model_dump() | {"name": name} for name, model in named.items()]
    return Profile.model_validate(profile.model_dump() | {"judges": copies}), named


def check_impartial(profile: Profile, fixtures: Iterable[Fixture]) -> None:
    if conflicted := also_judging(profile):
        for fixture in fixtures:
            if catalog.games()[fixture.game].judged and (both := conflicted & {*fixture.lineup}):
                raise ProfileError(
                    f"{min(both)} is the same model as a judge, so it cannot play {fixture.game}."
                )


def also_judging(profile: Profile) -> set[str]:
    """Return the names of the contestants and fillers that are the same model as a judge."""
    return {
        player.name
        for player in (*profile.profiles, *profile.fillers)
        if any(judges.is_same_model(player.model, judge.model) for judge in profile.judges)
    }
