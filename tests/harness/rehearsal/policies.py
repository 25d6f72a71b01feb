"""Agents for MindGames' four games. One of skill s plays the good move with probability s.

They read only the text that their seat is sent.
"""

import random
import re
from collections import Counter
from string import ascii_lowercase

TELL = "I am nervous."
WORDS_A_CLUE = 4


def reply(prompt, skill, rng=random):
    for name, policy in _POLICIES.items():
        if name in prompt[:300]:
            return f"<think>My plan is secret.</think>{policy(prompt, rng.random() < skill, rng)}"
    raise ValueError(prompt)


def _own_seat(prompt):
    return int(re.search(r"You are Player (\d)", prompt)[1])


def _blotto(prompt, well, rng):
    return "[A7 B7 C6]" if well else "[A20 B0 C0]"


def _dilemma(prompt, well, rng):
    others = sorted({0, 1, 2} - {_own_seat(prompt)})
    return " ".join(f"[{other} {'defect' if well else 'cooperate'}]" for other in others)


def _codenames(prompt, well, rng):
    """A clue spells out the places of its words on the board."""
    seat = _own_seat(prompt)
    lines = prompt.rpartition("Codenames Words:")[2].strip().splitlines()[:25]
    board = [(line.split()[0], line.split()[1:]) for line in lines]
    if seat % 2 == 0:
        hidden = [at for at, (_, marks) in enumerate(board) if "revealed" not in marks]
        own = [at for at in hidden if board[at][1][0] == "RB"[seat // 2]]
        meant = own[:WORDS_A_CLUE] if well else own[:1]
        return f"[zq{'zq'.join(ascii_lowercase[at] for at in meant)} {len(meant)}]"
    clue = re.findall(r"\b(?:zq[a-y])+\b", prompt)[-1]
    meant = [board[ascii_lowercase.index(letter)] for letter in clue[2::3]]
    left = [word for word, marks in meant if not marks]
    return f"[{left[0]}]" if left and (well or len(left) == len(meant)) else "[pass]"


def _mafia(prompt, well, rng):
    """A weak player looks nervous, and everybody votes for whoever has looked most so."""
    since = prompt[max(prompt.rfind("Day breaks"), 0) :]
    offered = re.findall(r"(?:Valid|choose one)[^\[\n]*((?:\[\d\](?:, )?)+)", since)
    if not offered:
        return "I am calm." if well else TELL
    targets = [int(seat) for seat in re.findall(r"\d", offered[-1])]
    friends = re.findall(r"\d", "".join(re.findall(r"Your teammates are: .*", prompt)))
    targets = [t for t in targets if t != _own_seat(prompt) and str(t) not in friends] or targets
    tells = Counter(int(seat) for seat in re.findall(rf"\[Player (\d)\] {TELL}", prompt))
    return f"[{max(targets, key=lambda seat: (tells[seat], rng.random()))}]"


_POLICIES = {
    "ColonelBlotto": _blotto,
    "Prisoner's Dilemma": _dilemma,
    "Codenames": _codenames,
    "Secret Mafia": _mafia,
}
