import re
from collections.abc import Iterator, Sequence
from typing import Any

from arena_games import display as d
from arena_games.families.backgammon import notation
from arena_games.families.backgammon.notation import BAR, OFF, Step
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.rules.own import require
from arena_games.steps import View

_CHECKERS = 15
_SIDES = ("White", "Black")
_THEIR_BAR = 100
"""OpenSpiel's number for the bar."""
_TALLEST = 5
_STEP = r"(\w+)/(\w+)"
_PICKS = {rf"\[{_STEP}\]": ["{0}", "{1}"], rf"\[{_STEP} {_STEP}\]": ["{0}", "{1}", "{2}", "{3}"]}


class Backgammon(OpenSpielRules):
    """Backgammon on OpenSpiel.

    One of OpenSpiel's actions is up to two steps, so a double takes two actions.
    """

    spiel_name = "backgammon"
    landed: tuple[int, Sequence[int]] = 0, ()
    """The seat that moved last, and the points that it moved to in that turn."""

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Backgammon, playing {_SIDES[seat]}. The first to bear off "
            f"all {_CHECKERS} checkers wins. There is no doubling cube, and a gammon earns nothing "
            "more. The dice are rolled for you, and the opening roll decides who begins.\n"
            "Each player numbers the points in its own way, and moves from 24 towards 1. Your "
            "point n is your opponent's point 25 - n, and its moves are written in its numbers.\n"
            "Each die moves one checker that many points, and one checker may use both in turn. "
            "It may not land where the opponent has two or more. Landing on a lone checker hits "
            "it, and sends it to the bar. While you have a checker on the bar you must first enter "
            "it, as if from point 25.\n"
            "Once all your checkers are on points 1 to 6, a die bears one off from the point of "
            "its number. A die that is above your highest point bears one off from that point.\n"
            "You must use both dice if you can. If you can use either but not both, use the "
            "higher. If you cannot move, your turn is passed for you. After 501 turns, the game "
            "is drawn.\n"
            "Write each step as from/to, all in one pair of brackets: [13/8 24/22], [bar/22 6/5] "
            "or [6/off 5/off]. A star marks a hit, and may be left out.\n"
            "A double is played four times. The listed moves give two steps, and you are then "
            "asked for the other two. You may also give all four, as in [8/5(2) 6/3(2)]."
        )

    def spell(self, text: str) -> str | None:
        return notation.spelt(text)

    def name_of(self, action: int) -> str:
        return notation.written(_steps(self.spiel, action))

    def actions_for(self, move: str) -> list[int]:
        """Return the actions that make a move, or raise `IllegalMoveError`.

        Steps may come in any order, and one checker's steps may be joined, as in 24/13.
        """
        if actions := self.listed().get(move):
            return actions
        wanted, blots = notation.steps_in(move), self._blots()
        effect = notation.effect(wanted)
        by_hits = {
            blots.intersection(end for _, end in steps): actions
            for steps, actions in _plays_within(self.spiel, wanted)
            if notation.effect(steps) == effect
        }
        require(by_hits, f"That is not a legal way to play {self._roll()}.")
        if (named := blots.intersection(end for _, end in wanted)) in by_hits:
            return by_hits[named]
        require(len(by_hits) == 1, "That could hit on more than one point, so give each step.")
        return by_hits.popitem()[1]

    def automatic(self) -> Sequence[int]:
        first, *others = self.spiel.legal_actions()
        return () if others or _steps(self.spiel, first) else [first]

    def take(self, action: int) -> None:
        if self.spiel.is_chance_node():
            super().take(action)
            stuck = ", and cannot move" * bool(self.automatic())
            self.describe(f"Player {self.spiel.current_player()} rolled {self._roll()}{stuck}.")
            return
        if steps := _steps(self.spiel, action):
            earlier = self.landed[1] if self._is_second_half() else ()
            self.landed = self.to_move, [*earlier, *(end for _, end in steps)]
            self.describe(f"Player {self.to_move} played {notation.written(steps, self._blots())}.")
        super().take(action)

    def why_ended(self, winner: int | None) -> str:
        if winner is None:
            return "Nobody bore off every checker within the limit on turns."
        return f"Player {winner} bore off every checker."

    def board(self, seat: int) -> str:
        def listing(whose: str, side: int) -> str:
            counts = self._checkers(side)
            held = (
                f"{count} on {point}"
                for point in range(BAR - 1, OFF, -1)
                if (count := counts[point if side == seat else BAR - point])
            )
            return (
                f"{whose}: {', '.join(held) or 'none on a point'}. On the bar: {counts[BAR]}. "
                f"Borne off: {counts[OFF]}. Pips to go: {_pips(counts)}."
            )

        return (
            "Both sides are shown by your numbers. You move down, and your opponent moves up.\n"
            f"{listing('Your checkers', seat)}\n{listing('Opposing checkers', 1 - seat)}\n"
            f"To play: {self._to_play()}."
        )

    def view(self, seat: int | None) -> View:
        return {"checkers": list(map(self._checkers, self.seats)), "dice": self._to_play()}

    def display(self, seat: int | None) -> d.Display:
        own = seat or 0
        checkers = list(map(self._checkers, self.seats))

        def pile(side: int, point: int, key: str = "", label: str = "") -> d.Item:
            count, is_last = (
                checkers[side][point],
                side == self.landed[0] and point in self.landed[1],
            )
            return d.item(
                count if count > _TALLEST else "",
                f"seat{side}{' last' * is_last}" if count else "",
                key=key,
                label=label,
                name=f"{count} of Player {side}'s" if count else "",
                height=min(count, _TALLEST),
            )

        def points(*numbers: int) -> Iterator[d.Item]:
            for n in numbers:
                side, point = (own, n) if checkers[own][n] else (1 - own, BAR - n)
                yield pile(side, point, str(n), str(n))

        top = [*points(*range(13, 19)), pile(own, BAR, "bar", "bar"), *points(*range(19, 25))]
        low = [
            *points(*range(12, 6, -1)),
            pile(1 - own, BAR, label="bar"),
            *points(*range(6, 0, -1)),
        ]
        rows = [[*top, pile(1 - own, OFF, label="off")], [*low, pile(own, OFF, "off", "off")]]
        dice = {f"Player {self.to_move}'s dice": self._to_play()}
        return d.display(
            None if self.state.done else d.tracks(dice),
            d.grid(rows, look="points", sides=_SIDES),
            d.scores({"Pips to go": list(map(_pips, checkers))}),
            d.note("Choose a checker and where it goes, for each die. Both then move at once."),
            picks=_PICKS,
        )

    def _checkers(self, seat: int) -> list[int]:
        """Return a seat's checkers on each of its points, from those borne off to the bar."""
        places = range(23, -1, -1) if seat == 0 else range(24)
        counts = [self.spiel.board(seat, place) for place in (*places, _THEIR_BAR)]
        return [_CHECKERS - sum(counts), *counts]

    def _blots(self) -> frozenset[int]:
        """Return the points, by the mover's numbers, on which an opposing checker is alone."""
        other = self._checkers(1 - self.spiel.current_player())
        return frozenset(point for point in range(1, BAR) if other[BAR - point] == 1)

    def _roll(self) -> str:
        dice = re.search(r"Dice: (\d)(\d)", str(self.spiel))
        return f"{dice[2]}-{dice[1]}" if dice else ""

    def _is_second_half(self) -> bool:
        return "Extra turn: 1" in str(self.spiel)

    def _to_play(self) -> str:
        if self.spiel.is_terminal():
            return ""
        roll = self._roll()
        half = "last" if self._is_second_half() else "first"
        return f"{roll}, the {half} two of four steps" if roll[0] == roll[2] else roll


def _steps(state: Any, action: int) -> list[Step]:
    seat, steps = state.current_player(), []
    for move in state.spiel_move_to_checker_moves(seat, action):
        if move.pos >= 0:
            start = BAR if move.pos == _THEIR_BAR else move.pos + 1 if seat else 24 - move.pos
            steps.append((start, max(OFF, start - move.num)))
    return steps


def _plays_within(state: Any, wanted: list[Step]) -> Iterator[tuple[list[Step], list[int]]]:
    """Yield the legal plays whose steps lie along the wanted ones, with both halves of a double."""
    tried = set()
    for action in state.legal_actions():
        steps = _steps(state, action)
        fits = all(any(a >= start and b <= end for a, b in wanted) for start, end in steps)
        if fits and (alike := tuple(sorted(steps))) not in tried:
            tried.add(alike)
            yield steps, [action]
            if (after := state.child(action)).current_player() == state.current_player():
                for more, actions in _plays_within(after, wanted):
                    yield steps + more, [action, *actions]


def _pips(counts: Sequence[int]) -> int:
    return sum(point * count for point, count in enumerate(counts))
