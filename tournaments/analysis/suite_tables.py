"""The tables that only an evaluation's report has: its ratings, its play and its blunders."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena_games.catalog import game_title
from arena_games.game import SKILLS
from tournaments.analysis.cells import Table, in_short, interval, rate, value_and_interval

_LEVELS = {"reference": "Reference bot", "strongest": "Strongest level"}
_REGRET_NOTE = (
    "Regret is the expected score that a move gave away, where a win is 100%. A match is lost by "
    "format if it ended through invalid replies, a crash or the clock."
)
_SOLO_NOTE = " A solo score is 0% for the random bot and 100% for the solver, on the same deals."


def of_report(report: Mapping[str, Any]) -> Iterator[Table]:
    by_game, by_skill = report.get("game_ratings", ()), report.get("skill_ratings", ())
    titles = [game_of(row) for row in by_game]
    note = "Elo points above the random bot."
    yield _ratings("game_ratings", "Game", titles, by_game, note)
    titles = [SKILLS[row["skill"]] for row in by_skill]
    note = "Each is a mean over the games that need the skill, by model-labelled weights."
    yield _ratings("skill_ratings", "Skill", titles, by_skill, note)
    if report.get("kind") == "positions":
        yield _positions(report)
    yield _play(report)
    yield _blunders(report)


def game_of(row: Mapping[str, Any]) -> str:
    """Return the title of a row's game, marked if it is a known one that the score leaves out."""
    return game_title(row["game"]) + " (known)" * bool(row.get("known"))


def summary(report: Mapping[str, Any]) -> dict[str, str]:
    """Return the figures that follow an evaluation's score, by their names."""
    found = {}
    if known := report.get("known_games"):
        found["Known games"] = (
            f"rated {in_short(known, 'd')}. The reference bot's is {known['reference']}, and the "
            f"strongest level's {known['strongest']}"
        )
    if (legal := report.get("legal_replies")) is not None:
        found["Legal replies"] = f"{legal:.1%}"
    if regret := report.get("regret"):
        found["Regret"] = f"{in_short(regret, '.1%')} of a win for each move"
    if (lost := report.get("losses")) and report.get("kind") != "positions":
        found["Lost"] = f"{lost['by_play']:,} by play and {lost['by_format']:,} by format"
    if engines := sorted(set(report.get("engines", {}).values())):
        found["Engines"] = ", ".join(engines)
    return found


def _ratings(key: str, what: str, titles: list[str], rows: Any, note: str) -> Table:
    levels = [
        name
        for name in _LEVELS
        if any(row.get(name, row["reference"]) != row["reference"] for row in rows)
        or name == "reference"
    ]
    cells = [
        [title, value, ends or "-", *(str(row[name]) for name in levels)]
        for title, row in zip(titles, rows, strict=True)
        for value, ends in [value_and_interval(row, "d")]
    ]
    headings = [what, "Rating", "95% interval", *(_LEVELS[name] for name in levels)]
    return Table(key, f"Rating by {what.lower()}", headings, cells, note=note)


def _positions(report: Mapping[str, Any]) -> Table:
    rows = [
        [
            "Overall" if row["game"] == "overall" else game_title(row["game"]),
            *(f"{row['score']:.0%}", interval(row, ".0%")),
            *(f"{row['by_chance']:.0%}", f"{row['matches']:,}"),
        ]
        for row in report["scores"]
    ]
    headings = ["Game", "Score", "95% interval", "A random move", "Positions"]
    return Table("positions", "Score by game", headings, rows)


def _play(report: Mapping[str, Any]) -> Table:
    rows = report.get("play", ())
    columns = {
        "Game": [game_title(row["game"]) for row in rows],
        "Legal replies": [rate(row["replies"] - row["invalid"], row["replies"]) for row in rows],
        "Regret": [in_short(row["regret"], ".1%") if row["regret"] else "-" for row in rows],
    }
    note = f"{_REGRET_NOTE.partition('. ')[0]}. An invalid reply counts as the worst move."
    if report.get("kind") != "positions":
        columns["Matches"], note = [f"{row['matches']:,}" for row in rows], _REGRET_NOTE
        for cause in ("play", "format"):
            columns[f"Lost by {cause}"] = [f"{row['losses'][f'by_{cause}']:,}" for row in rows]
    if any(row["solo_score"] for row in rows):
        scores = (row["solo_score"] for row in rows)
        columns["Solo score"] = [in_short(each, "z.0%") if each else "-" for each in scores]
        note += _SOLO_NOTE
    cells = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table("play", "How it played", list(columns), cells, note=note)


def _blunders(report: Mapping[str, Any]) -> Table:
    worst = report.get("worst_blunders", ())
    rows = [
        [
            f"Match {row['match_id']}, move {row['move']}",
            *(game_title(row["game"]), row["played"][-60:], row["best"], f"{row['regret']:.0%}"),
        ]
        for row in worst
    ]
    links = [f"/matches/{row['match_id']}/?turn={row['move']}" for row in worst]
    headings = ["Replay", "Game", "It played", "Best", "Regret"]
    return Table("blunders", "Worst blunders", headings, rows, labels=4, links=links)
