import itertools
import re
from collections.abc import Sequence

from arena_games import display as d
from arena_games.families.scorable_games.scenarios import SCENARIOS
from arena_games.replies import Talk
from arena_games.rules.own import OwnRules, require
from arena_games.steps import View
from arena_games.textarena_compat import random

_LETTERS = "ABCDE"
_VETOES = (0, 1)
_DEALS_FOR_ALL = 12
"""The fewest deals that must give every party its minimum."""

Scores = list[list[int]]
"""One party's points, by issue and option."""


def worth(scores: Scores, deal: Sequence[int]) -> int:
    return sum(options[chosen] for options, chosen in zip(scores, deal, strict=True))


def written(deal: Sequence[int]) -> str:
    return " ".join(f"{letter}{chosen + 1}" for letter, chosen in zip(_LETTERS, deal, strict=True))


def every_deal(scores: Scores) -> list[tuple[int, ...]]:
    return list(itertools.product(*(range(len(options)) for options in scores)))


class ScorableGames(OwnRules):
    moves = {"accept": "[Accept]", "reject": "[Reject]"}

    def deal(self) -> None:
        self.scenario = SCENARIOS[self.game.options["scenario"]]
        self.limit: int = self.game.options["max_rounds"]
        self.needed = len(self.seats) - (not self.game.options["unanimous"])
        self.scores = [self._dealt_scores() for _ in self.seats]
        least = [
            min(worth(own, deal) for own in self.scores) for deal in every_deal(self.scores[0])
        ]
        shared = sorted(least)[-_DEALS_FOR_ALL]
        self.minimums = [shared - random.randint(0, 4) for _ in self.seats]
        self.proposal: list[int] | None = None
        self.votes: dict[int, bool] = {}
        self.turns = 0

    def prompt(self, seat: int) -> str:
        issues = "\n".join(
            f"{letter}. {issue}: "
            + "; ".join(
                f"{letter}{n} {option} ({points})"
                for n, (option, points) in enumerate(zip(options, own, strict=True), 1)
            )
            for letter, (issue, options), own in zip(
                _LETTERS, self.scenario.issues.items(), self.scores[seat], strict=True
            )
        )
        parties = ", ".join(f"Player {n}: {party}" for n, party in enumerate(self.roles()))
        return (
            f"You are Player {seat}, in talks about {self.scenario.subject}. The parties are "
            f"{parties}.\n"
            f"A deal has one option for each issue. Your secret points for each are:\n{issues}\n"
            f"Your minimum is {self.minimums[seat]} points. The others have secret points and "
            "minimums of their own, and some deal meets them all.\n"
            "On your turn, say what you like, and then make a proposal, such as "
            "[Propose A1 B2 C3 D1 E2], or [Accept] or [Reject] the standing one. A new proposal "
            f"clears the votes, and its author accepts it. {self._passing_rule()}\n"
            "Your reward is how far the deal is above or below your minimum, as a share of the way "
            f"to 100. With no deal after {self.limit} turns in all, everybody gets 0."
        )

    def spell(self, text: str) -> str | None:
        if proposed := re.fullmatch(r"propos(?:e|al)\b:?(.*)", text, re.IGNORECASE):
            options = re.findall(r"\b[A-Z]\d\b", proposed[1].upper(), re.ASCII)
            return f"[{' '.join(['Propose', *sorted(options)])}]"
        return super().spell(text)

    def talk(self) -> Talk:
        return Talk.WITH_MOVE

    def legal_moves(self) -> list[str] | None:
        return ["[Accept]", "[Reject]"] if self.proposal else None

    def play(self, seat: int, action: str) -> None:
        if proposed := re.search(r"\[Propose(.*?)\]", action):
            self.proposal, self.votes = self._read(proposed[1].split()), {}
        require(self.proposal, "Nothing has been proposed yet.")
        self.echo(action)
        self.votes[seat] = "[Reject]" not in action
        self.turns += 1
        self.pass_to(seat + 1)
        accepting = {each for each, vote in self.votes.items() if vote}
        if self.proposal and len(accepting) >= self.needed and accepting.issuperset(_VETOES):
            self._close(self.proposal)
        elif self.turns == self.limit:
            self.finish([0 for _ in self.seats], "There was no deal.")

    def board(self, seat: int) -> str:
        turn = f"Turn {self.turns + 1} of {self.limit}."
        if not self.proposal:
            return f"{turn} Nothing has been proposed yet."
        votes = ", ".join(f"Player {each} {self._vote(each)}" for each in sorted(self.votes))
        return (
            f"{turn} The standing proposal is {written(self.proposal)}, worth "
            f"{worth(self.scores[seat], self.proposal)} to you. {votes}."
        )

    def roles(self) -> list[str]:
        return self.scenario.parties[: len(self.seats)]

    def view(self, seat: int | None) -> View:
        return {
            "proposal": self.proposal and [*self.proposal],
            "votes": [self.votes.get(each) for each in self.seats],
            "turns_left": self.limit - self.turns,
            "turns": self.limit,
            "scores": None if seat is None else [[*options] for options in self.scores[seat]],
            "minimum": None if seat is None else self.minimums[seat],
        }

    def display(self, seat: int | None) -> d.Display:
        def option(issue: int, number: int) -> str:
            choices = [*self.scenario.issues.values()][issue]
            name = f"{_LETTERS[issue]}{number + 1} {choices[number]}"
            return name if seat is None else f"{name} ({self.scores[seat][issue][number]})"

        facts: dict[str, object] = {"Turns played": (self.turns, self.limit)}
        if seat is not None:
            facts["Your minimum"] = self.minimums[seat]
            facts |= (
                {"Proposal's worth": worth(self.scores[seat], self.proposal)}
                if self.proposal
                else {}
            )
        issues = [*enumerate(self.scenario.issues.items())]
        terms = (
            [[name, option(n, self.proposal[n])] for n, (name, _) in issues]
            if self.proposal
            else []
        )
        fields = (
            d.choice_field(
                name, {f"{_LETTERS[n]}{k + 1}": option(n, k) for k in range(len(options))}
            )
            for n, (name, options) in issues
        )
        return d.display(
            d.note(f"{self.scenario.subject.capitalize()}. {self._passing_rule()}"),
            d.tracks(facts),
            d.table(["Issue", "Proposed"], terms),
            d.scores({"Party": self.roles(), "Vote": [*map(self._vote, self.seats)]}),
            d.form("Propose", "[Propose {} {} {} {} {}]", *fields) if seat is not None else None,
        )

    def _dealt_scores(self) -> Scores:
        """Return random points for one party.

        Each issue has a weight, and its points fall away from the party's favourite option.
        """
        cuts = [0, *sorted(random.sample(range(5, 100, 5), len(_LETTERS) - 1)), 100]
        scores = []
        for options, (low, high) in zip(
            self.scenario.issues.values(), itertools.pairwise(cuts), strict=True
        ):
            liked = random.randrange(len(options))
            furthest = max(liked, len(options) - 1 - liked)
            scores.append(
                [
                    (high - low) * (furthest - abs(n - liked)) // furthest
                    for n in range(len(options))
                ]
            )
        return scores

    def _read(self, options: list[str]) -> list[int]:
        deal = [int(option[1]) - 1 for option in options]
        is_whole = "".join(option[0] for option in options) == _LETTERS
        require(
            is_whole
            and all(0 <= n < len(own) for n, own in zip(deal, self.scores[0], strict=True)),
            "Put one listed option for each issue inside the brackets, as in [Propose A1 B2 C3 "
            "D1 E2].",
        )
        return deal

    def _close(self, deal: list[int]) -> None:
        margins = [
            worth(own, deal) - least for own, least in zip(self.scores, self.minimums, strict=True)
        ]
        rewards = [
            max(-1, m / (100 - least)) for m, least in zip(margins, self.minimums, strict=True)
        ]
        told = ", ".join(f"Player {seat} {margin:+}" for seat, margin in enumerate(margins))
        self.finish(rewards, f"The deal {written(deal)} passed. Points over each minimum: {told}.")

    def _passing_rule(self) -> str:
        if self.needed == len(self.seats) or len(self.seats) == len(_VETOES):
            return "A deal passes when every party accepts it."
        return (
            f"A deal passes when {self.needed} parties accept it, among them Player 0 and Player 1."
        )

    def _vote(self, seat: int) -> str:
        return {True: "accepts", False: "rejects", None: ""}[self.votes.get(seat)]
