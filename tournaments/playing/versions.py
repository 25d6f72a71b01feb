"""Keeping one run to one version of its rules, agents and settings, however often it is resumed.

Its profile and templates are stored with it, so only what lives outside the run can change.
"""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from agents.models import Call
from agents.names import name_key
from arena_games import catalog
from tournaments.config.profiles import Profile, ProfileError
from tournaments.models import Run
from tournaments.playing import contestants


def rules_played(run: Run) -> set[tuple[str, int]]:
    """Return the game and rules version of the run's results, merging versions that score alike."""
    found, games = set(), catalog.games()
    played = run.played().order_by().values_list("game", "match__rules_version")
    for game, version in played.distinct():
        alike = games[game].oldest_comparable_version if game in games else version
        found.add((game, min(version, alike)))
    return found


def games_with_new_rules(run: Run) -> set[str]:
    """Return the games in which the run has results that today's rules would not score alike."""
    games = catalog.games()
    return {
        game
        for game, then in rules_played(run)
        if game in games and then < games[game].oldest_comparable_version
    }


def check_rules(run: Run) -> None:
    """Raise `ProfileError` if going on would mix results under two versions of a game's rules."""
    to_play = set(
        run.terms.game_ids if run.grows else run.unplayed().values_list("game", flat=True)
    )
    if changed := games_with_new_rules(run) & to_play:
        raise ProfileError(
            f"The rules of {', '.join(sorted(changed))} have changed since run {run.pk} began, "
            "and results under both would be mixed. Start a new run."
        )


def differing(runs: Sequence[Run], profile: Profile) -> list[str]:
    """Return the games and the contestants that were not the same version in all of these runs."""
    rules = Counter(game for game, _ in set().union(*map(rules_played, runs)))
    changed = sorted(game for game, versions in rules.items() if versions > 1)
    for each in profile.cast:
        reported = (
            frozenset(_calls(run, each.name).values_list("model_version", flat=True)) - {""}
            for run in runs
        )
        if len(set(filter(None, reported))) > 1:
            changed.append(each.name)
    return changed


def settle_token_limits(run: Run) -> None:
    """Update the token limit of each model that sets none, to suit the run's current cap.

    A model that has played keeps the limit that it played with.
    """
    cap = run.terms.budget_usd
    for contestant in run.contestants.all():
        each = contestant.settings
        if not each.model or each.token_limit is not None:
            continue
        if not _calls(run, each.name).exists():
            contestant.token_limit = contestants.default_token_limit(cap)
            contestant.save(update_fields=["token_limit"])
        if cap is not None and each.prices and not each.prices.free and not contestant.token_limit:
            raise ProfileError(
                f"{each.name} has played with no token limit, and a cap needs one, which would "
                "change how it plays. Go on without a cap, or start again with max_tokens set."
            )


def _calls(run: Run, name: str) -> QuerySet[Call]:
    """Return the calls that a contestant has made in the run's matches."""
    key = name_key(contestants.player_name(run, name))
    return Call.objects.filter(player__key=key).exclude(match_id=None)
