"""A run of forks: the same position, played on many times by whoever is named for its seats."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import prod

from agents.house import house_players
from agents.models import Player
from agents.names import name_key
from arena_games import bots, catalog
from arena_games.yardstick.suites import seed_of
from matches.matchmaking import forking
from matches.models import Match, Visibility
from tournaments.config.profiles import ContestantSettings, Profile
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Fixture, Run, RunKind
from tournaments.playing import contestants

MOST_FORKS = 10_000


def definition(
    match_id: int,
    after: int,
    times: int,
    seats: Sequence[tuple[int, str]],
    known: Sequence[ContestantSettings],
    *,
    private: bool,
    seed: int | None = None,
) -> Definition:
    """Return the definition of a run that plays on from a match's move, `times` times.

    A seat that is named twice is played by each in turn. `known` are a profile's contestants.
    """
    parent = Match.objects.filter(pk=match_id).first()
    if parent is None:
        raise RunRefusedError(f"This data folder has no match {match_id}.")
    forking.prelude_of(parent, after)
    game, size = catalog.games()[parent.game], len(parent.turns)
    roster = _SeatResolver(parent, known)
    by_seat: dict[int, dict[str, ContestantSettings]] = defaultdict(dict)
    for seat, who in seats:
        if seat >= size:
            raise RunRefusedError(
                f"Match {match_id} has seats 0 to {size - 1}, and no seat {seat}."
            )
        found = roster.find(who)
        by_seat[seat][found.name] = found
    named = {name: each for candidates in by_seat.values() for name, each in candidates.items()}
    house = {}
    if len(by_seat) < size:
        if not game.bots:
            raise RunRefusedError(f"{game.id} has no bot. Name every seat with --seat.")
        policy = "reference" if "reference" in game.bots else "random"
        house = {f"house {policy}": ContestantSettings(name=f"house {policy}", bot=policy)}
    candidates = [list(by_seat.get(seat) or house) for seat in range(size)]
    if not 1 <= times * prod(map(len, candidates)) <= MOST_FORKS:
        raise RunRefusedError(f"One command plays from 1 to {MOST_FORKS:,} forks.")
    players = {
        "judges": roster.judges() if game.judged else [],
        "profiles": [*(named or house).values()],
        "fillers": [*house.values()] * bool(named),
    }
    dumped = {key: [each.model_dump() for each in listed] for key, listed in players.items()}
    chosen = {} if seed is None else {"seed": seed}
    profile = Profile.model_validate({"games": [game.id], **dumped, **chosen})
    fixtures = [
        Fixture(
            unit=f"{number} {index}",
            round=number,
            game=game.id,
            seed=seed_of(profile.seed, number, game.id),
            lineup=list(lineup),
        )
        for number in range(1, times + 1)
        for index, lineup in enumerate(product(*candidates))
    ]
    return Definition(
        RunKind.FORK,
        f"Match {parent.pk} after move {after}",
        profile,
        {"parent": parent.pk, "after": after, "digest": parent.digest},
        fixtures,
        roster.models,
        published=parent.visibility == Visibility.PUBLIC and not private,
    )


class _SeatResolver:
    """Resolves a `--seat` name to a bot, a model or an agent."""

    def __init__(self, parent: Match, known: Sequence[ContestantSettings]) -> None:
        self.models: dict[str, Player] = {}
        self._run = Run.objects.filter(fixtures__match=parent).first()
        self._earlier = self._run.terms.cast if self._run else ()
        self._stored = contestants.stored_models(self._run) if self._run else {}
        self._known = known

    def judges(self) -> list[ContestantSettings]:
        """Return the judges of the parent match's run. With none, the site's panel is used."""
        return (
            [self.find(each["name"]) for each in self._run.profile.get("judges", ())]
            if self._run
            else []
        )

    def find(self, who: str) -> ContestantSettings:
        key = name_key(who)
        if given := next((each for each in self._known if name_key(each.name) == key), None):
            return given
        if earlier := next((each for each in self._earlier if name_key(each.name) == key), None):
            if model := self._stored.get(earlier.name):
                if not model.is_operators:
                    raise RunRefusedError(
                        f"{earlier.name} is a researcher's, and plays in no fork."
                    )
                self.models[earlier.name] = model
            return earlier
        if key in bots.POLICIES:
            return ContestantSettings(name=key, bot=key)
        house = house_players()
        if player := next((each for each in house if key in (each.key, each.slug)), None):
            if player.policy:
                return ContestantSettings(name=player.policy, bot=player.policy)
            settings = contestants.settings_of(player)
            self.models[settings.name] = player
            return settings
        if ":" in who:
            return ContestantSettings(name=who[-80:], agent=who)
        names = [each.name for each in (*self._known, *self._earlier)]
        names += [*(each.name for each in house if not each.policy), *bots.POLICIES]
        raise RunRefusedError(
            f"Nobody is called {who!r:.120}. Choose from {', '.join(dict.fromkeys(names))}, "
            "or name an agent as module:name."
        )
