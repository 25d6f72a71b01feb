from typing import Any

from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.SecretMafia.env import Phase, SecretMafiaEnv, VoteHandler

_DAY = {Phase.DAY_DISCUSSION: "discussion", Phase.DAY_VOTING: "vote"}


class CorrectedMafiaEnv(SecretMafiaEnv):
    def step(self, action: str) -> Any:
        """Play a move, and refuse a night target that was not offered.

        The library takes any living target at night.
        """
        offered = self.phase in _DAY or VoteHandler.parse(action) in self.targets()
        return super().step(action if offered else "")

    def targets(self) -> list[int]:
        """Return the seats that the mover may name.

        At night a seat may not name itself, nor the Mafia one of their own.
        """
        alive: list[int] = self.state.game_state["alive_players"]
        if self.phase is Phase.NIGHT_MAFIA:
            return [seat for seat in alive if self.player_roles[seat] != "Mafia"]
        return [
            seat for seat in alive if self.phase in _DAY or seat != self.state.current_player_id
        ]

    def _store_mafia_target(self) -> None:
        """Store the Mafia's victim, and resolve the night at once if the day is next.

        The library kills only after the Doctor's or Detective's turn, which may never come.
        """
        super()._store_mafia_target()
        if self._compute_next_phase() is Phase.DAY_DISCUSSION:
            self._resolve_night_outcome()

    def _eliminate_player(self, pid: int, reason: str) -> None:
        """Eliminate a player, unless it is already out or the game is over.

        Votes cast before an invalid move must not kill twice, or reverse a finished game.
        """
        if not self.state.done and pid in self.state.game_state["alive_players"]:
            super()._eliminate_player(pid, reason)


class SecretMafia(Rules):
    env_class = CorrectedMafiaEnv
    moves = {r"(?:vote:? ?)?(?:player ?)?(-?\d+)": "[{}]"}
    plays_on = True

    def talk(self) -> Talk:
        speaking = {Phase.DAY_DISCUSSION: Talk.ONLY, Phase.NIGHT_MAFIA: Talk.WITH_MOVE}
        return speaking.get(self.env.phase, Talk.NONE)

    def legal_moves(self) -> list[str] | None:
        if self.env.phase is Phase.DAY_DISCUSSION:
            return None
        return [f"[{seat}]" for seat in self.env.targets()]

    def view(self, seat: int | None) -> View:
        votes = self.data["votes"] if self.env.phase is Phase.DAY_VOTING else {}
        return {
            "phase": _DAY.get(self.env.phase, "night"),
            "alive": list(self.data["alive_players"]),
            "votes": [votes.get(voter) for voter in self.seats],
            "roles": self._known_roles(seat),
        }

    def is_eliminated(self, seat: int) -> bool:
        return seat not in self.data["alive_players"]

    def turn_is_secret(self) -> bool:
        return self.env.phase not in _DAY

    def teams(self) -> list[int]:
        return [int(role == "Mafia") for role in self.roles()]

    def roles(self) -> list[str]:
        return [self.env.player_roles[seat] for seat in self.seats]

    def _known_roles(self, viewer: int | None) -> list[str | None]:
        roles = self.roles()
        in_mafia = viewer is not None and roles[viewer] == "Mafia"
        return [
            role if seat == viewer or (in_mafia and role == "Mafia") else None
            for seat, role in enumerate(roles)
        ]
