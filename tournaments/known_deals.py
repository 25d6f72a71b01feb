"""Evaluating a contestant on the deals of a finished evaluation, so that luck cancels out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agents.models import Player
from tournaments import deal_secrecy, presets
from tournaments.config import suites
from tournaments.config.profile_fixes import in_words
from tournaments.config.profiles import ContestantSettings
from tournaments.config.suites import Suite
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Fixture, Run, RunKind
from tournaments.playing import contestants, versions


def suite_of(earlier: Run) -> Suite:
    """Return the suite that a run was named for, or refuse if its deals cannot be played."""
    if earlier.kind != RunKind.EVALUATE:
        raise RunRefusedError(f"Run {earlier.pk} is a {earlier.kind} run, and no evaluation.")
    if not deal_secrecy.is_over(earlier):
        raise RunRefusedError(f"Run {earlier.pk} has not finished, so its deals are still secret.")
    if changed := sorted(versions.games_with_new_rules(earlier)):
        raise RunRefusedError(
            f"The rules of {in_words(changed)} have changed since run {earlier.pk}, so its deals "
            "cannot be played again."
        )
    name, terms = earlier.label.partition(" (")[0], earlier.terms
    if name in suites.NAMES:
        return suites.built_in(name)
    stored = contestants.stored_models(earlier)  # The site's panel is looked up again.
    return Suite(
        name=name[:50],
        games=terms.games,
        size=terms.rounds,
        kind=terms.suite_kind,
        deals_a_round=terms.deals_a_round,
        known_games=terms.known_games,
        judges=tuple(each for each in terms.judges if each.name not in stored),
        lineup=terms.lineup,
        prompt=terms.profiles[0].prompt,
        turn_seconds=terms.turn_seconds,
    ).model_copy(update={"opponents": terms.profiles[1:]} if terms.suite_kind == "in-turn" else {})


def evaluation(
    earlier: Run,
    contestant: ContestantSettings | Player,
    *,
    concurrency: int,
    asked: Mapping[str, Any] = {},
) -> Definition:
    """Return the evaluation that has the earlier one's deals, seats and opponents.

    `asked` has whichever of the suite's `name`, `games`, `size` and `precision` the user also
    gave. They must be the earlier run's.
    """
    named, terms = suite_of(earlier), earlier.terms
    _check_agreement(earlier, named, asked)
    dealt = list(earlier.fixtures.all())
    size = max(each.round for each in dealt) if terms.precision else terms.rounds
    if terms.precision:  # It chose its levels as it went, and the same ones are met again.
        named = named.model_copy(update={"size": size})
    resized = {} if terms.deals_a_round else {"size": size}
    made = presets.evaluation(
        named.model_copy(update={"precision": None}),
        contestant,
        concurrency=concurrency,
        changes={"games": terms.games, **resized},
        notes=[f"deals of run {earlier.pk}"],
    )
    if made.profile.top_levels != terms.top_levels or made.profile.games != terms.games:
        raise RunRefusedError(f"Run {earlier.pk} was played with other engines than are here.")
    renamed = {terms.names[0]: made.profile.names[0]}
    fixtures = [
        Fixture(
            unit=each.unit,
            round=each.round,
            game=each.game,
            seed=each.seed,
            lineup=[renamed.get(name, name) for name in each.lineup],
            opening_moves=each.opening_moves,
            position=each.position,
        )
        for each in dealt
    ]
    return replace(
        made,
        profile=made.profile.model_copy(update={"seed": terms.seed, "deals": terms.deals}),
        setting=made.setting | {"deals_of": earlier.pk},
        fixtures=fixtures,
        suite="",
    )


def _check_agreement(earlier: Run, named: Suite, asked: Mapping[str, Any]) -> None:
    terms = earlier.terms
    theirs = {"games": terms.games, "size": terms.rounds, "precision": terms.precision}
    wanted = Suite.model_validate(named.model_dump() | theirs | dict(asked))
    differs = {
        "suite": wanted.name != named.name,
        "games": set(wanted.games) != set(terms.games),
        "size": wanted.size != terms.rounds,
        "precision": wanted.precision != terms.precision,
    }
    if others := [what for what, is_other in differs.items() if is_other]:
        raise RunRefusedError(
            f"Run {earlier.pk} was {earlier.label}, and its deals come with its own "
            f"{in_words(others)}. Leave {'them' if others[1:] else 'that'} out."
        )
