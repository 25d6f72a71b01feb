"""Which matches a run plays. Nothing here depends on the contestants' names or order."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from arena_games import catalog
from arena_games.game import Game
from arena_games.yardstick.suites import Deal, seed_of
from tournaments.config.profiles import Profile, ProfileError, mirrors
from tournaments.models import Fixture, RunKind
from tournaments.scheduling import blocks
from tournaments.scheduling.deals import Dealer
from tournaments.scheduling.lineups import Lineup, Seating


def fixtures(kind: str, profile: Profile, stored: Sequence[Fixture] = ()) -> list[Fixture]:
    """Return a run's unsaved fixtures, round by round. Every contestant gets the same deals.

    An adaptive suite has none yet, since each of its rounds depends on those before. A unit that is
    among the `stored` fixtures keeps its deal, whatever the profile's seed now is.
    """
    if kind == RunKind.EVALUATE:
        return [] if profile.suite.grows else suite(profile)
    if profile.precision:
        raise ProfileError("Only the suites of `arena evaluate` take a precision. Remove it.")
    ordered = sorted(profile.profiles, key=lambda each: (each.fingerprint, each.name))
    # A league keeps the order of joining, so that its units keep their names as it grows.
    names = profile.names if kind == RunKind.LEAGUE else [each.name for each in ordered]
    racing = kind in (RunKind.RACE, RunKind.SMOKE)
    if not racing and len(names) < 2:
        raise ProfileError("Ranking needs two profiles or more. Add one, such as `bot: random`.")
    dealt = {(each.round, each.game, _pair_of(each)): each.seed for each in stored}
    made = []
    for number in range(1, 2 if racing else profile.rounds + 1):
        for game in games_of(profile):
            deal = Seating(game, seed_of(profile.seed, number, game.id), profile)
            opening = opening_moves(game) if profile.openings and not racing else 0
            for pair, rivals in [("", names)] if racing else _units(deal, names):
                # Pairs share a deal only if a contestant, who is in several, may meet it twice.
                is_shared = not pair or mirrors(profile.deals, game)
                seed = deal.seed if is_shared else seed_of(deal.seed, 0, pair)
                seed = dealt.get((number, game.id, pair), seed)
                own = deal if seed == deal.seed else Seating(game, seed, profile)
                lineups = partial(_alone if racing else _compared, names=rivals)
                made += _fixtures(own, number, pair, lineups, opening)
    return made


def against(profile: Profile, deal: Deal, round_: int) -> list[Fixture]:
    """Return one unit of a suite, whose first contestant is the one that is evaluated.

    The deal's opponent is a contestant's name. In a suite of positions, the fixture's seat and
    moves are drawn later.
    """
    game, own = catalog.games()[deal.game], profile.names[0]
    seating = Seating(game, seed_of(profile.seed, deal.number, game.id), profile)
    if profile.suite_kind == "positions":
        return _fixtures(seating, round_, "", lambda _: [[own, *[None] * (game.seats - 1)]], 0)
    return _fixtures(seating, round_, "", lambda each: each.against(own, deal.opponent), 0)


def in_blocks(
    dealer: Dealer, players: Sequence[int], helpers: Sequence[int], matches: int, mirrored: bool
) -> Iterator[Fixture]:
    """Yield a final's fixtures of one game, with no round yet. Each block is a unit.

    `helpers` are the house players who take the seats that are left over.
    """
    rng, game, partnered = random.Random(), dealer.game, blocks.Pairs()
    for block in blocks.blocks(players, game.seats, matches, rng):
        first = dealer.draw()
        lineups = blocks.seatings([*block, *helpers], first.sides, partnered, rng)
        dealt = [first] * game.seats if mirrored else dealer.fresh(first, lineups)
        for deal, lineup in zip(dealt, lineups, strict=True):
            yield Fixture(
                unit=f"{game.id} {first.seed}", game=game.id, seed=deal.seed, lineup=lineup
            )


def games_of(profile: Profile) -> list[Game]:
    return sorted(map(catalog.find, profile.game_ids), key=lambda game: game.id)


def opening_moves(game: Game) -> int:
    """Return how many random moves open each match of a game.

    Without chance, two players at temperature 0 would play the same match in every round. Both
    seatings of a pair share a seed, and so an opening: its luck cancels out.
    """
    if game.chance or game.hidden or game.talk or game.seats == 1 or "random" not in game.bots:
        return 0
    return game.seats * (1 if game.length == "short" else 2)


def suite(profile: Profile) -> list[Fixture]:
    """Return all of a suite's fixtures. If it grows, they only show how much it may play."""
    opponents = profile.names[1:] or [""]
    fixed = replace(profile.suite, kind="in-turn", precision=None, opponents=opponents)
    return [
        fixture
        for deal in fixed.next_deals({}, {})
        for fixture in against(profile, deal, _round_of(profile, deal))
    ]


def _round_of(profile: Profile, deal: Deal) -> int:
    return math.ceil(deal.number / profile.deals_a_round.get(deal.game, 1))


def _fixtures(
    deal: Seating, number: int, pair: str, lineups: Callable[[Seating], list[Lineup]], opening: int
) -> list[Fixture]:
    """Return a unit's fixtures. Unless deals are mirrored, each after the first has a new one."""
    game, made = deal.game, []
    shared = {"unit": f"{game.id} {deal.seed}{pair}", "round": number, "game": game.id}
    for index, lineup in enumerate(lineups(deal)):
        own = deal
        if index and not mirrors(deal.profile.deals, game):
            own = replace(deal, seed=seed_of(deal.seed, index, game.id))
            lineup = lineups(own)[index]  # A game may deal its teams.
        made.append(Fixture(seed=own.seed, lineup=lineup, opening_moves=opening, **shared))
    return made


def _pair_of(fixture: Fixture) -> str:
    return fixture.unit.removeprefix(f"{fixture.game} {fixture.seed}")


def _units(deal: Seating, names: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield the end of each unit's name, and the contestants that are compared in it."""
    if _is_played_apart(deal):
        yield "", names
        return
    for (i, one), (j, other) in combinations(enumerate(names), 2):
        yield f" {i}-{j}", [one, other]


def _is_played_apart(deal: Seating) -> bool:
    return deal.game.seats == 1 or deal.is_mixed


def _alone(deal: Seating, names: list[str]) -> list[Lineup]:
    return [deal.among_fillers(name)[0] for name in names]


def _compared(deal: Seating, names: list[str]) -> list[Lineup]:
    if _is_played_apart(deal):
        return [lineup for name in names for lineup in deal.among_fillers(name)]
    return deal.paired(*names)
