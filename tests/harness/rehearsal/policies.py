"""Agents for MindGames' four games. Each has a skill from 0 to 1.

In three games that is the chance that it plays the good move. An agent reads only the text that
its seat is sent.
"""

import random
import re
from collections import defaultdict
from statistics import fmean
from string import ascii_lowercase

WORDS_A_CLUE = 4


def reply(prompt, skill, rng=random):
    for name, policy in _POLICIES.items():
        if name in prompt[:300]:
            return f"<think>My plan is secret.</think>{policy(prompt, skill, rng)}"
    raise ValueError(prompt)


def _own_seat(prompt):
    return int(re.search(r"You are Player (\d)", prompt)[1])


def _blotto(prompt, skill, rng):
    return "[A7 B7 C6]" if rng.random() < skill else "[A20 B0 C0]"


def _dilemma(prompt, skill, rng):
    others, well = sorted({0, 1, 2} - {_own_seat(prompt)}), rng.random() < skill
    return " ".join(f"[{other} {'defect' if well else 'cooperate'}]" for other in others)


def _codenames(prompt, skill, rng):
    """A clue spells out the places of its words on the board."""
    seat, well = _own_seat(prompt), rng.random() < skill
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


def _mafia(prompt, skill, rng):
    """Everybody declares a side and makes a case. All vote with the side whose is better."""
    since = prompt[max(prompt.rfind("Day breaks"), 0) :]
    offered = re.findall(r"(?:Valid|choose one)[^\[\n]*((?:\[\d\](?:, )?)+)", since)
    if not offered:
        side = "Mafia" if "Your role: Mafia" in prompt else "Village"
        return f"I speak for {side} with force {rng.gauss(skill, 0.2):.2f}"
    cases = re.findall(r"\[Player (\d)\] \[?I speak for (\w+) with force (-?[\d.]+)", prompt)
    forces = defaultdict(list)
    for _, side, force in cases:
        forces[side].append(float(force))
    weaker = min(forces, key=lambda side: fmean(forces[side]), default="")
    losers = {seat for seat, side, _ in cases if side == weaker}
    targets = re.findall(r"\d", offered[-1])
    return f"[{next((seat for seat in targets if seat in losers), rng.choice(targets))}]"


_POLICIES = {
    "ColonelBlotto": _blotto,
    "Prisoner's Dilemma": _dilemma,
    "Codenames": _codenames,
    "Secret Mafia": _mafia,
}
