"""What the games that a model judges or hosts share."""

from collections import Counter

from arena_games import display as d
from arena_games.judging import answers_in
from arena_games.replies import Talk
from arena_games.rules.own import OwnRules, require
from arena_games.rules.places import rewards_by_place
from arena_games.steps import JUDGE, Question, Side, View


class JudgedRules(OwnRules):
    asked: Question | None = None
    """The pending question for the judges. Setting it puts them on turn."""

    def decide(self, answers: Counter[str]) -> None:
        """Act on the verdict. There are no answers if no judge gave a usable one."""
        raise NotImplementedError

    @property
    def to_move(self) -> int:
        return JUDGE if self.asked else super().to_move

    def question(self) -> Question:
        assert self.asked is not None
        return self.asked

    def step(self, action: str) -> None:
        if self.asked is None:
            super().step(action)
            return
        answers, self.asked = Counter(answers_in(action)), None
        self.decide(answers)
        self._show_board()


class Contest(JudgedRules):
    """A game in which the seats speak, and then the judges choose the winner."""

    def deal(self) -> None:
        self.said: list[list[str]] = [[] for _ in self.seats]
        self.votes: list[int] = []

    def talk(self) -> Talk:
        return Talk.ONLY

    def say(self, seat: int, speech: str, longest: int, *, privately: bool = False) -> None:
        """Record and show a seat's speech, cut to `longest` characters.

        Longer speech is cut and not refused, since a model cannot count its characters.
        """
        self.said[seat].append(speech[:longest].strip())
        self.echo(self.said[seat][-1], privately=privately)
        if len(speech) > longest:
            self.announce(f"That was cut to {longest:,} characters.", seat)

    def ask_who_won(self, task: str, stances: list[str]) -> None:
        sides = [Side(seat=seat, stance=stances[seat], said=self.said[seat]) for seat in self.seats]
        self.asked = Question(task=task, sides=sides, answers=[])
        self.announce("The judges are deciding.")

    def decide(self, answers: Counter[str]) -> None:
        self.votes = [answers[str(seat)] for seat in self.seats]
        counted = ", ".join(f"Player {seat}: {votes}" for seat, votes in enumerate(self.votes))
        reason = f"The judges' votes: {counted}." if answers else "No judge's vote was usable."
        self.finish(rewards_by_place(self.votes), reason)

    def tally(self, columns: dict[str, list[object]]) -> d.Part | None:
        return d.scores(columns | ({"Votes": [*self.votes]} if self.votes else {}))


class Guessing(JudgedRules):
    """A game in which one seat asks a host questions about a secret, and then has one guess."""

    LONGEST_QUESTION = 300
    secret: str

    def deal(self) -> None:
        self.questions: int = self.game.options["num_questions"]
        self.answered: list[list[str]] = []

    def about_the_secret(self) -> str:
        """Return the sentence that tells the host what the secret is."""
        raise NotImplementedError

    def ask_the_host(self, question: str) -> None:
        self.require_a_question_left()
        require(
            len(question) <= self.LONGEST_QUESTION,
            f"A question may have {self.LONGEST_QUESTION} characters. Reason inside "
            "<think></think>.",
        )
        self.echo(question)
        task = (
            f"You are the host of a guessing game. {self.about_the_secret()} Answer the player's "
            "question about it truthfully. Answer unknown if it is not one question that yes or no "
            "would answer."
        )
        side = Side(seat=0, stance="", said=[question])
        self.asked = Question(task=task, sides=[side], answers=["yes", "no", "unknown"])
        self.answered.append([question, "..."])

    def require_a_question_left(self) -> None:
        require(len(self.answered) < self.questions, "No questions are left. Make your guess.")

    def decide(self, answers: Counter[str]) -> None:
        """Answer yes or no if more than half of the hosts do, and otherwise unknown."""
        agreed = [each for each in ("yes", "no") if 2 * answers[each] > answers.total()]
        self.answer(agreed[0] if agreed else "unknown")

    def answer(self, answer: str) -> None:
        self.answered[-1][1] = answer
        self.announce(f"The answer is {answer}.")

    def end_with_guess(self, action: str, *, right: bool) -> None:
        self.echo(action)
        told = f"{'Right' if right else 'Wrong'}: it was {self.secret}."
        self.finish([float(right)], f"{told} Questions asked: {len(self.answered)}.")

    def board(self, seat: int) -> str:
        left = self.questions - len(self.answered)
        return f"Questions left: {left}." + " You must guess now." * (not left)

    def view(self, seat: int | None) -> View:
        return {"answered": [[*each] for each in self.answered], "questions": self.questions}

    def progress(self) -> list[d.Part | None]:
        return [
            d.tracks({"Questions": (len(self.answered), self.questions)}),
            d.note("{}\nAnswer: {}".format(*self.answered[-1]), "Last asked")
            if self.answered
            else None,
            d.note(self.secret, "It was") if self.state.done else None,
        ]

    def question_box(self) -> d.Part:
        longest = self.LONGEST_QUESTION if len(self.answered) < self.questions else 0
        return d.talk(label="Your question", longest=longest, alone=True)
