"""Elo points, the unit in which every rating is shown. The fits work in log-odds."""

from arena_games.yardstick.rating import ELO

POINTS = ELO
"""The Elo points in a lead of 1 in log-odds."""
KEYS = ("elo", "elo_low", "elo_high")


def figures(lead: float | None, margin: float | None) -> dict[str, float | None]:
    """Return a lead and the ends of its interval in Elo points. A solo game has no lead."""
    if lead is None or margin is None:
        return dict.fromkeys(KEYS)
    ends = lead, lead - margin, lead + margin
    return {key: POINTS * end for key, end in zip(KEYS, ends, strict=True)}
