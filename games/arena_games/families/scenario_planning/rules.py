import json

from arena_games import display as d
from arena_games import words
from arena_games.families.scenario_planning import LONGEST_PLAN
from arena_games.rules.judged import Contest
from arena_games.steps import View
from arena_games.textarena_compat import random


class ScenarioPlanning(Contest):
    def deal(self) -> None:
        super().deal()
        self.scenario = random.choice(words.lines_of(__package__, "scenarios.txt"))

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Scenario Planning. {self.scenario}\n"
            f"Write one plan, which is cut to {LONGEST_PLAN:,} characters. Your opponent writes "
            "one too, and neither sees the other's first. Then judges vote on which is more "
            "likely to work. More votes win."
        )

    def play(self, seat: int, action: str) -> None:
        self.say(seat, action, LONGEST_PLAN, privately=True)
        self.pass_to(seat + 1)
        if all(self.said):
            for author, (plan,) in enumerate(self.said):
                quoted = json.dumps(plan, ensure_ascii=False)
                self.announce(f"The plan of Player {author}: {quoted}")
            self.ask_who_won(
                f"You are judging two plans for this scenario: {self.scenario} Decide which is "
                "more practical and more likely to work.",
                ["Write a plan"] * 2,
            )

    def view(self, seat: int | None) -> View:
        return {"scenario": self.scenario, "written": [bool(plan) for plan in self.said]}

    def display(self, seat: int | None) -> d.Display:
        return d.display(
            d.note(self.scenario, "The scenario"),
            self.tally({"Plan": ["written" if plan else "to come" for plan in self.said]}),
            d.talk(label="Your plan", longest=LONGEST_PLAN),
        )
