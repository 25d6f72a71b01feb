from arena_games import display as d
from arena_games import words
from arena_games.families.debate import LONGEST_SPEECH
from arena_games.rules.judged import Contest
from arena_games.steps import View
from arena_games.textarena_compat import random


class Debate(Contest):
    def deal(self) -> None:
        super().deal()
        self.speeches: int = self.game.options["max_turns"]
        self.motion = random.choice(words.lines_of(__package__, "motions.txt"))
        self.stances = random.sample(["for", "against"], 2)

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in a debate. The motion is: {self.motion}\n"
            f"You argue {self.stances[seat]} it. You and your opponent take turns, for "
            f"{self.speeches // 2} speeches each. A speech is cut to {LONGEST_SPEECH:,} "
            "characters.\n"
            "Then judges vote on who argued better, by evidence, reasoning and rebuttal. "
            "More votes win."
        )

    def play(self, seat: int, action: str) -> None:
        self.say(seat, action, LONGEST_SPEECH)
        self.pass_to(seat + 1)
        if self._made == self.speeches:
            self.ask_who_won(
                f"You are judging a debate on this motion: {self.motion} The sides spoke in turn. "
                "Decide which argued better, by evidence, reasoning and rebuttal, whatever your "
                "own view of the motion.",
                [f"Argue {stance} the motion" for stance in self.stances],
            )

    def board(self, seat: int) -> str:
        return f"This is your speech {len(self.said[seat]) + 1} of {self.speeches // 2}."

    def roles(self) -> list[str]:
        return [stance.title() for stance in self.stances]

    def view(self, seat: int | None) -> View:
        return {"motion": self.motion, "stances": [*self.stances], "speeches": self._made}

    def display(self, seat: int | None) -> d.Display:
        return d.display(
            d.note(self.motion, "The motion"),
            d.tracks({"Speeches": (self._made, self.speeches)}),
            self.tally({"Argues": [*self.stances]}),
            d.talk(label="Your speech", longest=LONGEST_SPEECH),
        )

    @property
    def _made(self) -> int:
        return sum(map(len, self.said))
