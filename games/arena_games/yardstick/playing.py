"""Playing a suite in this process. With the same seed it gives the score that a site would."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arena_games import bots, catalog
from arena_games.bots import lineups, ratings
from arena_games.environment import Environment
from arena_games.options import PROMPT_OPTIONS
from arena_games.policies import Policy, checked, turn_in
from arena_games.steps import SEED_BITS, Setup
from arena_games.yardstick import assessing, positions, replaying, scoring, suites
from arena_games.yardstick.scoring import Record
from arena_games.yardstick.suites import Deal, Suite

Player = Callable[[Sequence[Environment]], Sequence[str]]
"""A function that returns a reply for each of the given matches."""


def evaluate(
    policy: Policy,
    suite: str = "quick",
    *,
    games: Sequence[str] | None = None,
    size: int | None = None,
    seed: int | None = None,
    **style: Any,
) -> dict[str, Any]:
    """Return a policy's results. It is asked for the replies of many matches at once.

    `style` takes the options of `make` that shape a prompt.
    """
    if unknown := sorted(style.keys() - PROMPT_OPTIONS):
        known = ", ".join(PROMPT_OPTIONS)
        raise TypeError(f"Of the options of make, evaluate takes {known}, not {unknown[0]!r}.")

    def player(matches: Sequence[Environment]) -> Sequence[str]:
        return policy([turn_in(each) for each in matches])

    seed = secrets.randbits(SEED_BITS) if seed is None else seed
    chosen = _chosen(suite, games, size)
    records = play(chosen, player, seed, style=style)
    return {"suite": suite, "seed": seed} | results(chosen, records)


def _chosen(name: str, games: Sequence[str] | None, size: int | None) -> Suite:
    if (suite := suites.STANDARD.get(name)) is None:
        raise ValueError(
            f"The suite {name!r} is unknown. Choose from {', '.join(suites.STANDARD)}."
        )
    if size is not None and size < 1:
        raise ValueError("size must be 1 or more.")
    if games is not None:
        suite = replace(suite, games=[game.id for game in catalog.resolve(games)])
    suite = suite if size is None else replace(suite, size=size, deals_a_round={})
    installed = suite.as_installed()
    for game in catalog.resolve(suite.games):
        needed = {*suite.opponents} <= {*bots.policies(game)} and game.id in installed.games
        is_rated = suite.kind == "positions" or ratings.of_levels(game.id)
        if not (needed and is_rated) and (games is not None or suite.kind != "positions"):
            why = bots.why_levels_are_off(game)
            raise ValueError(f"{game.id} cannot be played in the suite {name}. {why}".strip())
    return installed


def results(suite: Suite, records: Sequence[Record]) -> dict[str, Any]:
    if suite.kind == "positions":
        found = scoring.of_positions(records)
    elif len(suite.opponents) > 1:
        found = scoring.of_ratings(suite, records)
    else:
        found = scoring.of_shares(records, "the reference bot")
    return found | scoring.of_play(records)


def play(
    suite: Suite,
    player: Player,
    seed: int,
    *,
    with_regret: bool = True,
    style: Mapping[str, Any] = {},
) -> list[Record]:
    """Play a whole suite, and return the record of each match.

    It is faster without regret, as moves are then graded only where the rating needs that.
    """
    records, played = list[Record](), Counter[str]()
    while deals := suite.next_deals(played, scoring.evidence(suite, records)):
        played.update(deal.game for deal in deals)
        records += play_deals(suite, deals, player, seed, with_regret=with_regret, style=style)
    return records


def play_deals(
    suite: Suite,
    deals: Sequence[Deal],
    player: Player,
    seed: int,
    *,
    with_regret: bool,
    style: Mapping[str, Any] = {},
) -> list[Record]:
    matches = [match for deal in deals for match in _matches_of(suite, deal, seed, style)]
    while waiting := [match for match in matches if not match.is_over]:
        replies = checked(player([match.env for match in waiting]), len(waiting))
        for match, reply in zip(waiting, replies, strict=True):
            match.answer(reply)
    return [match.record(with_regret) for match in matches]


@dataclass
class _Match:
    env: Environment
    setup: Setup
    own: frozenset[int]
    opponent: str
    asked_after: int | None = None
    """The number of moves that led to the position, in a suite of positions."""
    replies: int = 0
    invalid: int = 0

    @property
    def is_over(self) -> bool:
        return self.env.done or (self.asked_after is not None and self.replies > 0)

    def answer(self, reply: str) -> None:
        _, info = self.env.step(reply)
        self.replies, self.invalid = self.replies + 1, self.invalid + bool(info["invalid"])

    def record(self, with_regret: bool) -> Record:
        (rewards, facts), actions, points = self.env.close(), self.env.actions, 0.0
        if self.asked_after is None:
            forfeited = any(facts[seat]["invalid_move"] for seat in self.own)
            found = assessing.of_match(
                self.setup, actions, self.own, self.opponent, forfeited, with_regret
            )
        else:
            forfeited = bool(self.invalid)
            found = assessing.of_position(self.setup, actions, self.asked_after)
        if rewards and self.opponent:
            points = lineups.points(self.own, list(rewards.values()))
        del found["verdicts"]
        return Record(
            game=self.setup.game,
            deal=f"{self.setup.game} {self.setup.seed}",
            opponent=self.opponent,
            points=points,
            replies=self.replies,
            invalid=self.invalid,
            forfeited=forfeited,
            assessment=found,
        )


def _matches_of(suite: Suite, deal: Deal, run_seed: int, style: Mapping[str, Any]) -> list[_Match]:
    game = catalog.games()[deal.game]
    seed = suites.seed_of(run_seed, deal.number, game.id)
    setup = Setup(game.id, game.rules_version, seed, game.seats)

    def dealt(own: frozenset[int]) -> Environment:
        others = {seat: deal.opponent for seat in range(game.seats) if seat not in own}
        options: dict[str, Any] = {"prompt": suite.prompt, **style}
        env = Environment(game.id, opponent=others if deal.opponent else None, **options)
        env.reset(seed=seed)
        return env

    if suite.kind != "positions":
        sides = lineups.sides(replaying.opened(setup).rules.teams())
        return [_Match(dealt(own), setup, own, deal.opponent) for own in sides]
    actions, seat = positions.draw(setup)
    env = dealt(frozenset([seat]))
    for action in actions:
        env.step(action)
    return [_Match(env, setup, frozenset([seat]), "", len(actions))]
