import itertools
import re

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.judged import Guessing
from arena_games.rules.own import require
from arena_games.steps import View
from arena_games.textarena_compat import random

_NAMES = [
    *("Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kai", "Lena"),
    *("Milo", "Nia", "Otto", "Pia", "Quinn", "Rosa", "Sam", "Tara", "Uma", "Vic", "Wren", "Yusuf"),
]
_KINDS = (
    ("black hair", "brown hair", "blond hair", "red hair", "white hair"),
    ("brown eyes", "blue eyes", "green eyes"),
    *((worn, "") for worn in ("glasses", "hat", "earrings", "scarf", "freckles")),
)
_TRAITS = [trait for kind in _KINDS for trait in kind if trait]
_LOOKS = [[trait for trait in look if trait] for look in itertools.product(*_KINDS)]
_ASKING = r"(?:(?:do|does|is|are|has|have) (?:[a-z']+ ){1,4}?)?(?:an? )?"


class GuessWho(Guessing):
    def deal(self) -> None:
        super().deal()
        self.people = dict(zip(_NAMES, random.sample(_LOOKS, len(_NAMES)), strict=True))
        self.secret = random.choice(_NAMES)

    def prompt(self, seat: int) -> str:
        people = "\n".join(f"{name}: {', '.join(look)}" for name, look in self.people.items())
        freely = ", or ask any yes-or-no question with no brackets" * self.game.judged
        return (
            f"You are playing Guess Who. One of these people is the secret:\n{people}\n"
            f"You have {self.questions} questions, one a turn. Name a trait in square brackets to "
            f"be told whether the person has it{freely}. You have one guess, which ends the game: "
            "write the name in square brackets. A right guess wins."
        )

    def spell(self, text: str) -> str | None:
        text = text.lower().removeprefix("guess:").strip(" ?").replace("blonde", "blond")
        if text.title() in _NAMES:
            return f"[{text.title()}]"
        asked = re.fullmatch(f"{_ASKING}({'|'.join(_TRAITS)})", text)
        return f"[{asked[1]}]" if asked else None

    def talk(self) -> Talk:
        return Talk.MOVE_OPTIONAL if self.game.judged else Talk.NONE

    def legal_moves(self) -> list[str]:
        asked = [question for question, _ in self.answered]
        traits = [trait for trait in _TRAITS if trait not in asked and len(asked) < self.questions]
        return [f"[{each}]" for each in (*traits, *_NAMES)]

    def about_the_secret(self) -> str:
        look = ", ".join(self.people[self.secret])
        return (
            f"The secret person is {self.secret}, who has: {look}. Of glasses, a hat, earrings, "
            "a scarf and freckles, they have only what is listed."
        )

    def play(self, seat: int, action: str) -> None:
        if not (move := re.search(r"\[([^\[\]]*)\]", action)):
            self.ask_the_host(action)
        elif move[1] in self.people:
            self.end_with_guess(move[0], right=move[1] == self.secret)
        else:
            self.require_a_question_left()
            require(move[0] in self.legal_moves(), "You have asked that already.")
            self.echo(move[0])
            self.answered.append([move[1], ""])
            self.answer("yes" if move[1] in self.people[self.secret] else "no")

    def view(self, seat: int | None) -> View:
        return super().view(seat) | {
            "people": {name: [*look] for name, look in self.people.items()}
        }

    def display(self, seat: int | None) -> d.Display:
        known = {trait: answer == "yes" for trait, answer in self.answered if trait in _TRAITS}

        def person(name: str) -> d.Item:
            fits = all((trait in self.people[name]) == has for trait, has in known.items())
            look = ", ".join(self.people[name])
            return d.item(name, key=name, note=look) if fits else d.item(name, "dim", key=name)

        return d.display(
            *self.progress(),
            d.cards(map(person, _NAMES), "Ask about a trait below, or choose your one guess here"),
            self.question_box() if self.game.judged else None,
            picks={r"\[([A-Z]\w+)\]": ["{0}", "Guess {0}"]},
        )
