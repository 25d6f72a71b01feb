import re
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo
from arena_games.rules.rounds import by_seat
from arena_games.textarena_compat.ta.envs.NewRecruit.env import NewRecruitEnv

_PROPOSAL = re.compile(r"\[Propose\]\s*+[A-E](?: ?[A-E]){7}\b", re.IGNORECASE | re.ASCII)
_PROPOSAL_IN_BRACKETS = re.compile(
    r"propose:? ?([a-z](?:,? ?[a-z]){5,9})", re.IGNORECASE | re.ASCII
)


class CorrectedRecruitEnv(NewRecruitEnv):
    def step(self, action: str) -> Any:
        state = self.state
        echo(state, action)
        # The library would drop a ninth letter, or take the eighth from the next word.
        if "[Propose]" in action and not _PROPOSAL.search(action):
            state.set_invalid_move("Propose eight letters from A to E, as in [Propose CCAACCCC].")
        else:
            self._process_action(action)
        if not (state.done or state.made_invalid_move) and state.turn + 1 >= self.max_turns:
            state.set_draw(reason=f"No proposal was accepted in {self.max_turns} turns.")
        return state.step()

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        other = f"the {game_state['roles'][1 - player_id]}"
        prompt = super()._prompt(player_id, game_state).replace("{opponent_role}", other)
        return f"{prompt}\nThe player who gets more points from the deal wins the match."


class NewRecruit(Rules):
    env_class = CorrectedRecruitEnv
    # The letters of a proposal may follow the brackets, as part of the speech.
    moves = {r"accept": "[Accept]", r"reject": "[Reject]", r"propose": "[Propose]"}

    def spell(self, text: str) -> str | None:
        if match := _PROPOSAL_IN_BRACKETS.fullmatch(text):
            return f"[Propose] {re.sub('[, ]', '', match[1]).upper()}"
        return super().spell(text)

    def talk(self) -> Talk:
        return Talk.WITH_MOVE

    def legal_moves(self) -> list[str]:
        """Return the answers, and of the 390,625 proposals only those of one letter throughout."""
        answers = ["[Accept]", "[Reject]"] if self.data["current_proposal"] else []
        return [*answers, *(f"[Propose] {letter * 8}" for letter in "ABCDE")]

    def roles(self) -> list[str]:
        return [self.data["roles"][seat] for seat in self.seats]

    def display(self, seat: int | None) -> d.Display:
        data, env = self.data, self.env
        offer = data["accepted_proposal"] or data["current_proposal"]

        def option(issue: str, choice: str) -> str:
            letters = {each: letter for letter, each in env.choice_letters[issue].items()}
            named = f"{letters[choice]}. {choice}"
            if seat is None:
                return named
            return f"{named} ({data['player_preferences'][seat][issue][choice]:+})"

        fields = [
            d.choice_field(
                issue,
                {
                    letter: option(issue, choice)
                    for letter, choice in env.choice_letters[issue].items()
                },
            )
            for issue in env.issues
        ]
        terms = [
            [issue, option(issue, choice)]
            for issue, choice in (offer["choices"] if offer else {}).items()
        ]
        return d.display(
            d.tracks({"Turns played": (self.state.turn, env.max_turns), **by_seat(data["roles"])}),
            d.table(["Issue", "Offer"], terms, f"Player {offer['proposer_id']}'s offer")
            if offer
            else d.note("No offer stands."),
            d.note("The points in brackets are yours.") if seat is not None else None,
            d.form("Propose", f"[Propose {'{}' * len(fields)}]", *fields),
            picks={r"\[Propose\].*": []},
        )
