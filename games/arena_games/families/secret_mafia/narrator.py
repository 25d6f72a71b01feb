import re

from arena_games.drawings import Narrator

_PHASES = {
    "Night has fallen.": ("Night has fallen. The Mafia chooses a victim.", "voted to kill"),
    "Night phase - choose one player to protect": (
        "The Doctor chooses whom to protect.",
        "protected",
    ),
    "Night phase - choose one player to investigate": (
        "The Detective chooses whom to investigate.",
        "investigated",
    ),
    "Day breaks.": ("", ""),
    "Voting phase": ("The village votes. A tie is settled by lot.", "voted against"),
}
"""For each phase's announcement, the text that a person reads and what naming a seat then does."""
_TARGET = re.compile(r"(.*)\[(?:player\s*)?(\d+)\]\s*", re.DOTALL | re.IGNORECASE)


class MafiaNarrator(Narrator):
    """Rewords the log of Secret Mafia.

    Every move names a seat by its number, and only the phase says what that means.
    """

    _deed = ""

    def announcement(self, text: str) -> str:
        for start, (words, deed) in _PHASES.items():
            if text.startswith(start):
                self._deed = deed
                return words or text
        return text

    def move(self, action: str) -> tuple[str, str]:
        if self._deed and (named := _TARGET.fullmatch(action)):
            return named[1].strip(), f"{self._deed} Player {named[2]}."
        return action, ""
