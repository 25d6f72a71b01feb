from arena_games import display as d
from arena_games import words
from arena_games.rules.judged import Contest
from arena_games.rules.rounds import round_of
from arena_games.steps import View
from arena_games.textarena_compat import random

_ROUNDS = 8


class CharacterConclave(Contest):
    def deal(self) -> None:
        super().deal()
        self.budget: int = self.game.options["character_budget"]
        self.left = [self.budget for _ in self.seats]
        self.subject = random.choice(words.lines_of(__package__, "questions.txt"))

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} of {len(self.seats)} in Character Conclave. The group "
            f"discusses this: {self.subject}\n"
            f"You speak in turn, for at most {_ROUNDS} rounds. You have {self.budget:,} characters "
            "for the whole discussion, and whatever passes that is cut. Then judges vote on who "
            "was the most impressive: original, clear and responsive to the others. Players are "
            "ranked by their votes."
        )

    def play(self, seat: int, action: str) -> None:
        self.say(seat, action, self.left[seat])
        self.left[seat] = max(0, self.left[seat] - len(action))
        in_order = [*self.seats[seat + 1 :], *self.seats[: seat + 1]]
        if waiting := [each for each in in_order if self._may_speak(each)]:
            self.pass_to(waiting[0])
        else:
            self.ask_who_won(
                f"You are judging a discussion of this question: {self.subject} The sides spoke in "
                "turn. Decide which was the most impressive: original, clear and responsive to "
                "the others.",
                ["Discuss the question" for _ in self.seats],
            )

    def board(self, seat: int) -> str:
        number, left = len(self.said[seat]) + 1, self.left[seat]
        return f"Round {number} of {_ROUNDS}. You have {left:,} characters left."

    def is_eliminated(self, seat: int) -> bool:
        return not self._may_speak(seat)

    def view(self, seat: int | None) -> View:
        return {"subject": self.subject, "characters_left": [*self.left]}

    def display(self, seat: int | None) -> d.Display:
        speaks = self.to_move in self.seats and not self.state.done
        number = len(self.said[self.to_move]) + 1 if speaks else max(map(len, self.said))
        return d.display(
            d.note(self.subject, "The question"),
            d.tracks(round_of(number, _ROUNDS)),
            self.tally({"Characters left": [*self.left]}),
            None if seat is None else d.talk(longest=self.left[seat]),
        )

    def _may_speak(self, seat: int) -> bool:
        return self.left[seat] > 0 and len(self.said[seat]) < _ROUNDS
