"""Whether two evaluations differ, in each game and overall."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from statistics import fmean
from typing import Any

from arena_games import catalog
from arena_games.yardstick import scoring
from tournaments.analysis import differences, scores, suite_tables, units
from tournaments.analysis.cells import Table, interval
from tournaments.analysis.differences import Estimate
from tournaments.analysis.tables import Report
from tournaments.analysis.units import Units
from tournaments.config.profile_fixes import in_words
from tournaments.models import Run, RunKind, RunStatus
from tournaments.playing import versions


class NotComparableError(Exception):
    """Two runs' scores do not measure the same thing. The message says why."""


class _ComparedRun:
    """One of the two compared runs, with its units by game.

    Matches with no result count as lost, or with `at_best` as won.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.terms, self.name = run, run.terms, run.terms.names[0]
        self.is_rated = bool(run.setting.get("rated"))
        counted = units.counted_units(run)
        self.unfinished = units.count_unfinished(counted)
        self.games: dict[str, Units] = defaultdict(dict)
        for record in scores.records_of(counted, self.terms):
            self.games[record.game][record.deal] = counted[record.deal]

    def estimate(self, game: str, among: int, *, at_best: bool = False) -> Estimate:
        own = units.at_best(self.games[game], self.name) if at_best else self.games[game]
        records = scores.records_of(own, self.terms)
        deals = scoring.by_game(records)[game]
        if self.is_rated:
            return differences.rating(scoring.evidence(self.terms.suite, records)[game], [*deals])
        shares = scoring.shares_by_deal(deals)
        return differences.share(shares, len(units.distinct(own)), among)

    def opponents(self, game: str) -> dict[str, Fraction]:
        """Return the share of this game's deals that the run played against each opponent."""
        met = Counter(
            self.terms.named(name).fingerprint
            for (_, rewards), *_ in self.games[game].values()
            for name in rewards.keys() - {self.name}
        )
        return {opponent: Fraction(deals, met.total()) for opponent, deals in met.items()}


def compare(first_run: Run, second_run: Run) -> dict[str, Any]:
    """Return the first run's score less the second's, or raise `NotComparableError`."""
    for run in (first_run, second_run):
        _check_alone(run)
    first, second = both = _ComparedRun(first_run), _ComparedRun(second_run)
    _check_together(first, second)
    games = sorted(first.games)
    known = [game for game in games if game not in first.terms.suite.scored_games]
    found = _compared(first, second, [game for game in games if game not in known]) | {
        "unit": "elo" if first.is_rated else "share",
        "runs": [
            {
                "run": side.run.pk,
                "name": side.name,
                "label": side.run.label,
                "status": RunStatus.FINISHED if _is_finished(side) else RunStatus.INCOMPLETE,
                "deals_of": side.run.setting.get("deals_of"),
            }
            for side in both
        ],
        "games": [
            {"game": game}
            | ({"known": True} if game in known else {})
            | _compared(first, second, [game])
            for game in games
        ],
    }
    return found | {"verdict": _verdict(found), "notes": _notes(found, both)}


def sides(comparison: Report) -> list[str]:
    return [
        f"{place}: run {run['run']}, {run['name']} on {run['label']}"
        for place, run in zip(("First", "Second"), comparison["runs"], strict=True)
    ]


def table(comparison: Report) -> Table:
    form = _form(comparison)
    rows = [
        [
            suite_tables.game_of(row) if "game" in row else "Overall",
            *(f"{score:{form}}" for score in row["scores"]),
            f"{row['difference']['value']:+{form}}",
            interval(row["difference"], f"+{form}"),
            f"{row['shared_deals']:,}",
            "yes" if row["differs"] else "unclear",
        ]
        for row in (*comparison["games"], comparison)
    ]
    headings = ["Game", "First", "Second", "Difference", "95% interval", "Shared deals", "Differs"]
    unit = (
        "Elo points above the random bot" if comparison["unit"] == "elo" else "shares of the points"
    )
    note = f"Scores are {unit}. Among many games one may differ by chance, so go by the last row."
    return Table("differences", "By game", headings, rows, note=note)


def _compared(first: _ComparedRun, second: _ComparedRun, games: Sequence[str]) -> dict[str, Any]:
    def estimates(side: _ComparedRun, *, at_best: bool = False) -> list[Estimate]:
        return [side.estimate(game, len(games), at_best=at_best) for game in games]

    def between(ones: list[Estimate], others: list[Estimate]) -> differences.Difference:
        return differences.between(list(zip(ones, others, strict=True)))

    ones, others = estimates(first), estimates(second)
    spans = [between(ones, others)]
    if first.unfinished:
        spans.append(between(estimates(first, at_best=True), others))
    if second.unfinished:
        spans.append(between(ones, estimates(second, at_best=True)))
    low, high = min(each.low for each in spans), max(each.high for each in spans)
    both = [fmean(each.value for each in own) for own in (ones, others)]
    if first.is_rated:  # Whole points, as in each run's report.
        both, low, high = [round(each) for each in both], round(low), round(high)
    else:
        low, high = max(-1.0, low), min(1.0, high)
    return {
        "scores": both,
        "difference": {"value": both[0] - both[1], "low": low, "high": high},
        "differs": low > 0 or high < 0,
        "deals": [sum(len(side.games[game]) for game in games) for side in (first, second)],
        "shared_deals": sum(len(first.games[g].keys() & second.games[g].keys()) for g in games),
    }


def _check_alone(run: Run) -> None:
    if run.kind != RunKind.EVALUATE:
        raise NotComparableError(f"Run {run.pk} is a {run.kind} run, and no evaluation.")
    if run.is_live:
        raise NotComparableError(f"Run {run.pk} is still being played. Wait, or stop it.")
    if removed := [game for game in run.profile["games"] if game not in catalog.games()]:
        raise NotComparableError(f"Run {run.pk} has {in_words(removed)}, which this site lacks.")


def _check_together(first: _ComparedRun, second: _ComparedRun) -> None:
    both, games = f"Runs {first.run.pk} and {second.run.pk}", set(first.terms.game_ids)
    if _opposition(first) != _opposition(second):
        raise NotComparableError(
            f"{both} had different opponents or judges, so their scores are not comparable: one "
            f"was {first.run.label}, and the other {second.run.label}."
        )
    if apart := sorted(games ^ set(second.terms.game_ids)):
        raise NotComparableError(
            f"{both} had different games, so their scores are not comparable: only one played "
            f"{in_words(apart)}."
        )
    if set(first.terms.suite.scored_games) != set(second.terms.suite.scored_games):
        raise NotComparableError(f"{both} leave different known games out of their scores.")
    if first.is_rated != second.is_rated:
        raise NotComparableError(f"{both} have different kinds of score: a rating and a share.")
    for side in (first, second):
        if unplayed := sorted(games - side.games.keys()):
            raise NotComparableError(
                f"Run {side.run.pk} has no result in {in_words(unplayed)}. Resume it first."
            )
    changed = versions.differing([first.run, second.run], first.terms)
    if changed := [each for each in changed if each != first.name]:
        kind = "rules " * games.issuperset(changed)
        raise NotComparableError(f"{both} had different {kind}versions of {in_words(changed)}.")
    # A rating allows for whom it was earned against, and a share does not.
    if not first.is_rated and any(first.opponents(g) != second.opponents(g) for g in games):
        raise NotComparableError(
            f"{both} met their opponents in different proportions, so their shares are not "
            "comparable. Finish both, at the same size."
        )


def _opposition(side: _ComparedRun) -> object:
    groups = side.terms.profiles[1:], side.terms.judges
    return (
        side.terms.lineup,
        side.terms.suite_kind == "positions",
        [{each.fingerprint for each in group} for group in groups],
    )


def _is_finished(side: _ComparedRun) -> bool:
    return side.run.status == RunStatus.FINISHED and not side.unfinished


def _form(comparison: Report) -> str:
    return "z.0f" if comparison["unit"] == "elo" else "z.0%"


def _verdict(found: Report) -> str:
    first, second = (f"{run['name']} (run {run['run']})" for run in found["runs"])
    difference, form = found["difference"], f"+{_form(found)}"
    unit = "Elo points" if found["unit"] == "elo" else "of the points"
    figures = (
        f"The difference is {difference['value']:{form}} {unit} ({interval(difference, form)})."
    )
    if not found["differs"]:
        return f"These runs show no difference between {first} and {second}. {figures}"
    return f"{first} is {'better' if difference['low'] > 0 else 'worse'} than {second}. {figures}"


def _notes(found: Report, both: Sequence[_ComparedRun]) -> list[str]:
    shared = found["shared_deals"]
    notes = [
        f"The runs share {shared:,} deal{'s' * (shared != 1)}, so their common luck cancels out."
        if shared
        else "The runs share no deal. Playing one's deals again may give a narrower interval."
    ]
    for side in both:
        if earlier := side.run.setting.get("deals_of"):
            notes.append(
                f"Run {side.run.pk} played the deals of run {earlier}, which could be known "
                "beforehand."
            )
        if not _is_finished(side):
            lost = (
                f" Its unfinished matches, {side.unfinished:,} in all, count as lost, and the "
                "intervals allow for any outcome of them."
            )
            notes.append(
                f"Run {side.run.pk} is incomplete, so only the deals that it began count."
                + lost * bool(side.unfinished)
            )
    return notes
