"""The order of play in Settlers of Catan. `position.py` has what is on the island."""

import re
from collections import Counter
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from arena_games.families.settlers_of_catan import island, text
from arena_games.families.settlers_of_catan.island import COSTS, GOODS, HEXES
from arena_games.families.settlers_of_catan.position import Position
from arena_games.families.settlers_of_catan.text import counted
from arena_games.rules.own import OwnRules, require
from arena_games.rules.places import rewards_by_place
from arena_games.steps import View
from arena_games.textarena_compat import random

_GOOD = f"({'|'.join(GOODS)})"
_OFFER = rf"offer (?:player ?)?(\d):? (\d) {_GOOD} for (\d) {_GOOD}"
_MOST_ROADS, _MOST_SETTLEMENTS, _MOST_CITIES, _SAFE_HAND = 15, 5, 4, 7


class Offer(NamedTuple):
    to: int
    given: int
    gives: str
    wanted: int
    wants: str


class SettlersOfCatan(OwnRules):
    moves = {
        r"settle(?:ment)?(?: at)? (\d\d?)": "[settle {}]",
        r"city(?: at)? (\d\d?)": "[city {}]",
        r"buy(?: a)?(?: development)?(?: card)?": "[buy card]",
        r"(?:play )?(knight|roads)": "[play {}]",
        rf"(?:play )?monopoly {_GOOD}": "[play monopoly {}]",
        rf"bank (?:\d )?{_GOOD} for (?:1 )?{_GOOD}": "[bank {} for {}]",
        _OFFER: "[offer player {}: {} {} for {} {}]",
        r"(accept|deny|end)(?: turn)?": "[{}]",
    }

    def deal(self) -> None:
        self.goal: int = self.game.options["winning_score"]
        self.rounds: int = self.game.options["max_rounds"]
        self.position = Position(len(self.seats))
        self.to_place = [*self.seats, *reversed(self.seats)]
        self.unconnected: int | None = None
        """The corner of an opening settlement whose road is still to be placed."""
        self.turns = self.roll = self.made = self.offers = self.free_roads = 0
        self.must_rob = False
        self.offer: Offer | None = None
        self.playable = Counter[str]()

    @property
    def owner(self) -> int:
        """The seat whose turn it is, even while another seat is answering its offer."""
        return (self.turns - 1) % len(self.seats)

    def prompt(self, seat: int) -> str:
        return text.prompt(self.position, seat, self.goal, self.rounds)

    def board(self, seat: int) -> str:
        return f"{text.board(self.position, seat)}\n{self._task()}"

    def spell(self, text: str) -> str | None:
        text = text.lower().removeprefix("build ")
        if road := re.fullmatch(r"road (\d\d?)(?: to |[ ,-] ?)(\d\d?)", text, re.ASCII):
            return "[road {} {}]".format(*island.edge(int(road[1]), int(road[2])))
        if robbed := re.fullmatch(r"robber ([a-z])(?: (?:player ?)?(\d))?", text, re.ASCII):
            return f"[robber {' '.join(filter(None, robbed.groups())).upper()}]"
        if taken := re.fullmatch(rf"(?:play )?plenty {_GOOD},? {_GOOD}", text):
            return "[play plenty {} {}]".format(*sorted(taken.groups(), key=GOODS.index))
        return super().spell(text)

    def legal_moves(self) -> list[str]:
        position, seat = self.position, self.to_move
        if self.unconnected:
            ends = island.NEIGHBOURS[self.unconnected]
            return ["[road {} {}]".format(*island.edge(self.unconnected, end)) for end in ends]
        if self.to_place:
            return [f"[settle {corner}]" for corner in island.free_corners(position.owners)]
        if offer := self.offer:
            can_pay = position.hands[seat].goods[offer.wants] >= offer.wanted
            return ["[accept]"] * can_pay + ["[deny]"]
        if self.must_rob:
            return [
                f"[robber {name}{victim}]"
                for name in HEXES
                if name != position.robber
                for victim in [f" {each}" for each in position.victims(seat, name)] or [""]
            ]
        if self.free_roads:
            return self._roads(seat)
        return [*(self._purchases(seat) if self.made < text.MOVES_A_TURN else ()), "[end]"]

    def play(self, seat: int, action: str) -> None:
        verb, *words = action[1:-1].replace(":", "").split()
        if verb == "offer":
            self._check_offer(
                seat,
                offer := Offer(int(words[1]), int(words[2]), words[3], int(words[5]), words[6]),
            )
            self.offer, self.offers = offer, self.offers + 1
        else:
            require(
                action in self.legal_moves(), f"That is not one of your moves now. {self._task()}"
            )
        self.echo(action)
        self.made += 1
        match verb:
            case "offer":
                self.pass_to(int(words[1]))
            case "accept" | "deny":
                self._answer(accepts=verb == "accept")
            case "robber":
                self._rob(seat, *words)
            case "play":
                self._play_card(seat, *words)
            case "end":
                self._next_turn()
            case _ if self.to_place:
                self._place(seat, [*map(int, words)])
            case _:
                self._buy(seat, verb, words)
        if self.turns and not self.state.done:
            self._check_for_a_winner()

    def view(self, seat: int | None) -> View:
        position, over = self.position, self.state.done
        own = None if seat is None else position.hands[seat]
        return {
            "land": [[good, position.rolls.get(name, 0)] for name, good in position.land.items()],
            "harbours": [*position.harbours.values()],
            "robber": position.robber,
            "players": [
                {
                    "settlements": position.corners_of(each, cities=False),
                    "cities": position.corners_of(each, cities=True),
                    "roads": [[*side] for side in position.roads_of(each)],
                    "points": position.points(each, secret=over),
                    "goods": hand.goods.total(),
                    "cards": hand.cards.total(),
                    "titles": [
                        title for title, holder in position.titles.items() if holder == each
                    ],
                }
                for each, hand in enumerate(position.hands)
            ],
            "task": "" if over else self._task(),
            "offer": self.offer and self.offer._asdict(),
            "may_offer": self._may_offer(),
            "goods": own and {good: own.goods[good] for good in GOODS},
            "cards": own and sorted(own.cards.elements()),
        }

    def rewards_at_cap(self) -> list[float]:
        return rewards_by_place([self.position.points(seat, secret=True) for seat in self.seats])

    def _task(self) -> str:
        if self.to_place:
            return (
                "Place a road at the new settlement." if self.unconnected else "Place a settlement."
            )
        if offer := self.offer:
            terms = f"{offer.given} {offer.gives} for {offer.wanted} {offer.wants}"
            return f"Player {self.owner} offers Player {offer.to} {terms}."
        number = (self.turns - 1) // len(self.seats) + 1
        duty = " Move the robber." * self.must_rob + " Place a free road." * bool(self.free_roads)
        return f"Round {number} of {self.rounds}. Player {self.owner} rolled {self.roll}.{duty}"

    def _roads(self, seat: int) -> list[str]:
        position = self.position
        sites = island.road_sites(seat, position.owners, position.roads)
        return [f"[road {a} {b}]" for a, b in sites] * (len(position.roads_of(seat)) < _MOST_ROADS)

    def _purchases(self, seat: int) -> list[str]:
        position, goods = self.position, self.position.hands[seat].goods
        settlements = position.corners_of(seat, cities=False)
        moves = self._roads(seat) if COSTS["road"] <= goods else []
        if COSTS["settle"] <= goods and len(settlements) < _MOST_SETTLEMENTS:
            ends = {corner for side in position.roads_of(seat) for corner in side}
            moves += [f"[settle {c}]" for c in island.free_corners(position.owners) if c in ends]
        if COSTS["city"] <= goods and len(position.corners_of(seat, cities=True)) < _MOST_CITIES:
            moves += [f"[city {corner}]" for corner in settlements]
        moves += ["[buy card]"] * bool(COSTS["buy"] <= goods and position.deck)
        plays = {
            "knight": [""],
            "roads": [""] * bool(self.playable["roads"] and self._roads(seat)),
            "plenty": [f" {a} {b}" for a, b in combinations_with_replacement(GOODS, 2)],
            "monopoly": [f" {good}" for good in GOODS],
        }
        moves += [
            f"[play {card}{way}]" for card in plays if self.playable[card] for way in plays[card]
        ]
        spare = [good for good in GOODS if goods[good] >= position.rate(seat, good)]
        return moves + [f"[bank {a} for {b}]" for a, b in permutations(GOODS, 2) if a in spare]

    def _may_offer(self) -> bool:
        is_busy = self.to_place or self.offer or self.must_rob or self.free_roads
        return not is_busy and self.offers < text.OFFERS_A_TURN and self.made < text.MOVES_A_TURN

    def _check_offer(self, seat: int, offer: Offer) -> None:
        """Raise `IllegalMoveError` unless the seat may make this offer.

        What the other player holds is a secret, so that is not checked.
        """
        require(self._may_offer(), f"You cannot make an offer now. {self._task()}")
        require(offer.to in self.seats and offer.to != seat, "Make the offer to another player.")
        require(
            offer.given and offer.wanted and offer.gives != offer.wants,
            "Trade some of one good for some of another.",
        )
        require(
            self.position.hands[seat].goods[offer.gives] >= offer.given, "You do not hold that."
        )

    def _answer(self, *, accepts: bool) -> None:
        offer, self.offer, hands = self.offer, None, self.position.hands
        if offer and accepts:
            for goods, sign in ((hands[self.owner].goods, 1), (hands[offer.to].goods, -1)):
                goods.update({offer.gives: -sign * offer.given, offer.wants: sign * offer.wanted})
        self.pass_to(self.owner)

    def _place(self, seat: int, corners: list[int]) -> None:
        position = self.position
        if self.unconnected is None:
            self.unconnected, position.owners[corners[0]] = corners[0], seat
            if len(self.to_place) <= len(self.seats):
                land = (position.land[name] for name in island.TOUCHING[corners[0]])
                position.hands[seat].goods.update(good for good in land if good in GOODS)
            return
        self.unconnected, position.roads[island.edge(*corners)] = None, seat
        self.to_place.pop(0)
        if self.to_place:
            self.pass_to(self.to_place[0])
        else:
            self._next_turn()

    def _buy(self, seat: int, verb: str, words: list[str]) -> None:
        position, hand = self.position, self.position.hands[seat]
        if verb == "bank":
            hand.goods.update({words[0]: -position.rate(seat, words[0]), words[2]: 1})
            return
        hand.goods.subtract(() if self.free_roads else COSTS[verb])
        if verb == "buy":
            hand.cards[card := position.deck.pop()] += 1
            self.announce(f"The card that you bought is: {card}.", seat)
        elif verb == "city":
            position.cities.append(int(words[0]))
        elif verb == "settle":
            position.owners[int(words[0])] = seat
        else:
            position.roads[island.edge(int(words[0]), int(words[1]))] = seat
            self.free_roads = max(0, self.free_roads - 1) if self._roads(seat) else 0
        position.award_titles()

    def _play_card(self, seat: int, card: str, *goods: str) -> None:
        hands, self.playable = self.position.hands, Counter()
        hands[seat].cards[card] -= 1
        if card == "knight":
            hands[seat].knights, self.must_rob = hands[seat].knights + 1, True
            self.position.award_titles()
        elif card == "roads":
            self.free_roads = 2
        elif card == "plenty":
            hands[seat].goods.update(goods)
        else:
            hands[seat].goods[goods[0]] = sum(hand.goods.pop(goods[0], 0) for hand in hands)

    def _rob(self, seat: int, name: str, victim: str = "") -> None:
        self.position.robber, self.must_rob = name, False
        if victim:
            theirs = self.position.hands[int(victim)].goods
            good = random.choice(sorted(theirs.elements()))
            theirs[good] -= 1
            self.position.hands[seat].goods[good] += 1
            for each in (seat, int(victim)):
                self.announce(f"Player {seat} took 1 {good} from Player {victim}.", each)

    def _next_turn(self) -> None:
        if self.turns == self.rounds * len(self.seats):
            self._rank(f"{self.rounds} rounds were played.")
            return
        self.turns, self.made, self.offers = self.turns + 1, 0, 0
        self.pass_to(self.owner)
        hands = self.position.hands
        self.playable = +hands[self.owner].cards
        self.roll = random.randint(1, 6) + random.randint(1, 6)
        self.must_rob, told = self.roll == 7, [f"Player {self.owner} rolled {self.roll}."]
        for seat, gains in enumerate(self.position.harvest(self.roll)):
            goods = hands[seat].goods
            goods.update(gains)
            told += [f"Player {seat} got {counted(gains)}."] * bool(gains)
            if self.must_rob and goods.total() > _SAFE_HAND:
                told.append(f"Player {seat} lost {goods.total() // 2} goods.")
                for _ in range(goods.total() // 2):
                    goods[max(GOODS, key=goods.__getitem__)] -= 1
        self.announce(" ".join(told))

    def _check_for_a_winner(self) -> None:
        if self.position.points(self.owner, secret=True) >= self.goal:
            self._rank(f"Player {self.owner} reached {self.goal} points.", winner=self.owner)

    def _rank(self, why: str, winner: int | None = None) -> None:
        points = [self.position.points(seat, secret=True) for seat in self.seats]
        told = ", ".join(f"Player {seat}: {own}" for seat, own in enumerate(points))
        places = [(seat == winner, own) for seat, own in enumerate(points)]
        self.finish(rewards_by_place(places), f"{why} Points: {told}.")
