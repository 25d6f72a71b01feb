"""What a rehearsal must show, read from its released data set and its published standings."""

import csv
import io
import itertools
import zipfile
from collections import Counter, defaultdict

import numpy as np

from tests.harness.rehearsal.entrants import CHAMPIONS_SKILL


def results_in(data_set, phase):
    text = zipfile.ZipFile(data_set).read(f"phase-{phase}/results.csv").decode()
    return list(csv.DictReader(io.StringIO(text)))


def _by_match(results):
    matches = defaultdict(list)
    for row in results:
        matches[row["match_id"]].append(row["player"])
    return matches


def strangers_and_teammates(results, field):
    """The matches that hold a house player, or two entries of one team."""
    team = {each.name: each.team for each in field}
    return [
        match
        for match, names in _by_match(results).items()
        if len({team[name] for name in names if name in team}) < len(names)
    ]


def matches_played(results, field):
    """For each game, every one of its entries' count."""
    counts = Counter((row["player"], row["game"]) for row in results if row["counted"] == "true")
    played = defaultdict(list)
    for each in field:
        for game in each.games:
            played[game].append(counts[each.name, game])
    return played


def widest_gaps(results, field):
    """Within one game and division of a final: the most by which two entries' counts differ."""
    division, groups = {each.name: each.division for each in field}, defaultdict(list)
    for row in results:
        groups[row["game"], division[row["player"]]].append(row)
    gaps = Counter()
    for rows in groups.values():
        names = sorted({row["player"] for row in rows})
        for key in ("seat", "role"):
            counts = Counter((row["player"], row[key]) for row in rows)
            for value in {row[key] for row in rows}:
                gaps[key] = max(gaps[key], int(np.ptp([counts[name, value] for name in names])))
        tables = _by_match(rows).values()
        met = [sum({*two} <= {*t} for t in tables) for two in itertools.combinations(names, 2)]
        gaps["opponent"] = max(gaps["opponent"], int(np.ptp(met)))
    return dict(gaps)


def rank_correlation(rows, field):
    skill = {each.name: each.skill for each in field}
    pairs = np.array([(row["rating"], skill[row["name"]]) for row in rows])
    return float(np.corrcoef(pairs.argsort(axis=0).argsort(axis=0).T)[0, 1])


def champions_ranks(rows, field, track):
    """Each champion's rank in its division, or None if it has none."""
    ranks = {row["name"]: row["rank"] for row in rows}
    return [ranks.get(e.name) for e in field if e.track == track and e.skill == CHAMPIONS_SKILL]
