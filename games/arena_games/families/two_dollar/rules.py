import re
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo, refuse, show_board
from arena_games.textarena_compat.ta.envs.TwoDollar.env import TwoDollarEnv

_MOVE = re.compile(
    r"\[(?:Accept|Reject)\]|\[Propose\][\s*:]{0,9}\$?([0-9]{0,3}\.[0-9]{1,2}|[0-9]{1,3})(?![.,]?\d)"
)
_MORE_RULES = (
    "\nA proposal names the amount that you keep. The player who ends with more money wins the "
    "match. Missing a required amount or a deadline leaves you with nothing.\n"
)


class CorrectedTwoDollarEnv(TwoDollarEnv):
    def step(self, action: str) -> Any:
        seat = self.state.current_player_id
        found = _MOVE.search(action)
        if not found:
            return refuse(self.state, "Propose an amount in whole cents, as in [Propose $1.25].")
        move = f"[Propose] ${float(found[1]):.2f}" if found[1] else found[0]
        said = action[: found.start()] + move
        if self._is_valid_action(said):
            echo(self.state, said)
            # Given the speech, the library would repeat it in the game's own voice.
            self._process_valid_action(seat, move)
            if self._check_deal_accepted() or self.state.turn + 1 >= self.max_rounds:
                self._end_game()
            else:
                show_board(self.state, f"Round {self.state.turn + 2} of {self.max_rounds}.")
        return self.state.step()

    def _load_available_roles(self) -> dict[str, Any]:
        roles = super()._load_available_roles()
        # In floating point, most concessions of one cent come to a little more.
        roles["high_tension"]["behavioral_rules"]["max_concession"] += 1e-9
        # The library draws from them in directory order, which differs between machines.
        return dict(sorted(roles.items()))

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._generate_player_prompt(player_id, game_state)}{_MORE_RULES}"

    def _finalize_accepted_deal(self) -> None:
        """Close the deal, counting it as accepted by the proposer too.

        The library counts a deadline as met only for the seat that accepted.
        """
        self._record_action(self.current_proposal["proposer"], "accept")
        super()._finalize_accepted_deal()


class TwoDollar(Rules):
    env_class = CorrectedTwoDollarEnv
    moves = {
        r"accept": "[Accept]",
        r"reject": "[Reject]",
        r"propose": "[Propose]",  # The amount follows the brackets, as part of the speech.
        r"propose ?:? ?\$? ?(-?[\d.]+)": "[Propose] ${}",
    }

    def talk(self) -> Talk:
        return Talk.WITH_MOVE

    def legal_moves(self) -> list[str]:
        answers = [] if self.env.current_proposal["amount"] is None else ["[Accept]", "[Reject]"]
        asked = self.env.player_proposal_history[self.to_move]
        tense = self.roles()[self.to_move] == "high_tension"
        least = max(round(asked[-1] * 100) - 1, 0) if tense and asked else 0
        amounts = range(least, round(self.env.total_amount * 100) + 1)
        return [*answers, *(f"[Propose] ${cents / 100:.2f}" for cents in amounts)]

    def roles(self) -> list[str]:
        return [self.env.player_roles[seat]["name"] for seat in self.seats]

    def display(self, seat: int | None) -> d.Display:
        env, offer = self.env, self.env.current_proposal
        standing = "No offer stands."
        if (kept := offer["amount"]) is not None:
            left = env.total_amount - kept
            standing = f"Player {offer['proposer']} would keep ${kept:.2f}, and leave ${left:.2f}."
        brief = None if seat is None else env.player_roles[seat]["instructions"]
        limits = {} if seat is None else env.player_roles[seat].get("behavioral_rules", {})
        most_words = limits.get("max_words_per_message")
        share = d.number_field("Dollars that you keep", 0, env.total_amount, 0.01)
        return d.display(
            d.tracks({"Turns played": (self.state.turn, self.state.max_turns)}),
            d.note(brief, "Secret instructions") if brief else None,
            d.note(standing, "The offer"),
            d.talk(label=f"What you say, in at most {most_words} words") if most_words else None,
            d.form("Propose", "[Propose ${}]", share),
            picks={r"\[Propose\].*": []},
        )
