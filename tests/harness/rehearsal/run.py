"""The rehearsal: both phases, with the web process and a worker killed in the final."""

import json
import time
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urlencode

import yaml

from tests.harness.faults.audit import query
from tests.harness.rehearsal import audit
from tests.harness.rehearsal.entrants import Players, field_for
from tests.harness.services import eventually
from tests.harness.site import ROOT

SETTINGS = {"ARENA_ALLOW_PRIVATE_ENDPOINTS": "on", "ARENA_TURN_SECONDS": 45}
"""Those that its site needs."""

_QUALIFIED = "SELECT count(*) FROM leaderboard_rating WHERE games >= {}"
_FINAL = """
    SELECT count(*), count(m.ended_at), count(*) FILTER (WHERE status = 'live' AND move_count > 0)
    FROM tournaments_fixture f LEFT JOIN matches_match m ON m.id = f.match_id
"""
_ENDINGS = "SELECT status, count(*) FROM matches_match WHERE ladder_id LIKE '%%-{}' GROUP BY 1"


def mindgames():
    return yaml.safe_load((ROOT / "competitions/config/mindgames.yaml").read_text())


@dataclass(frozen=True)
class Plan:
    definition: dict = field(default_factory=mindgames)
    teams: int = 76
    entries: int = 300
    each_other_client: int = 12
    """So many play through the stock client, and as many are hosted. The rest use arena-play."""
    seed: int = 1
    most_seconds: float = 3600
    """For each phase."""


@dataclass
class Findings:
    figures: dict = field(default_factory=dict)
    violations: list = field(default_factory=list)

    def note(self, name, figure, holds=True):
        self.figures[name] = figure
        if not holds:
            self.violations.append(f"{name}: {figure}")


def rehearse(site, plan):
    definition, findings = plan.definition, Findings()
    entrants = field_for(definition, plan.teams, plan.entries, plan.each_other_client, plan.seed)
    (file := site.folder / "competition.yaml").write_text(yaml.safe_dump(definition))
    site.run("competition", "create", file)
    with closing(Players(site, entrants, definition["tracks"][0]["min_matches"])) as players:
        _qualify(site, plan, players, findings)
        players.nominate()
        _play_final(site, plan, players, findings)
    data_set = site.folder / "data.zip"
    site.run("competition", "release", definition["slug"], "--output", data_set)
    _audit_matches(data_set, definition, entrants, findings)
    _audit_standings(site, data_set, definition, entrants, findings)
    return findings


def _wait(check, seconds):
    """`eventually`, slowly enough to leave the machine to the site."""
    return eventually(lambda: check() or time.sleep(seconds / 3600), seconds)


def _qualify(site, plan, players, findings):
    started, least = time.monotonic(), plan.definition["tracks"][0]["min_matches"]
    wanted = sum(len(each.games) for each in players.field)
    _wait(
        lambda: players.failures or query(site, _QUALIFIED.format(least))[0][0] == wanted,
        plan.most_seconds,
    )
    assert not players.failures, players.failures
    findings.note("seconds until all had their matches", round(time.monotonic() - started))


def _play_final(site, plan, players, findings):
    slug, started = plan.definition["slug"], time.monotonic()

    def under_way():
        fixtures, ended, live = query(site, _FINAL)[0]
        return ended >= fixtures // 10 and live

    site.run("competition", "advance", slug)
    players.ladder_over.set()
    findings.note("matches live at the kill", _wait(under_way, plan.most_seconds))
    site.web.stop()
    site.workers.pop().stop()
    site.workers.append(site.spawn_worker())
    site.start()
    players.restart_stock_clients()
    api = f"/api/v1/competitions/{slug}"
    _wait(lambda: players.failures or site.get(api).json()["state"] == "closed", plan.most_seconds)
    assert not players.failures, players.failures
    findings.note("seconds for the final", round(time.monotonic() - started))
    for number, phase in enumerate(("ladder", "final"), 1):
        findings.note(f"{phase}: matches", dict(query(site, _ENDINGS.format(number))))
    fixtures, ended, _ = query(site, _FINAL)[0]
    findings.note("fixtures not played", fixtures - ended, fixtures == ended)


def _audit_matches(data_set, definition, entrants, findings):
    ladder, final = (audit.results_in(data_set, phase) for phase in (1, 2))
    least = definition["tracks"][0]["min_matches"]
    for game, counts in audit.matches_played(ladder, entrants).items():
        findings.note(
            f"{game}: an entry's matches", (min(counts), max(counts)), min(counts) >= least
        )
    mixed = audit.strangers_and_teammates(ladder + final, entrants)
    findings.note("matches with two of a team, or a house player", len(mixed), not mixed)
    gaps = audit.widest_gaps(final, entrants)
    findings.note("final: widest gap in counts", gaps, gaps["seat"] <= 1 and gaps["role"] <= 1)
    blamed = sum(row["at_fault"] == "true" for row in final)
    findings.note("final: seats lost by a forfeit or an error", blamed, not blamed)


def _audit_standings(site, data_set, definition, entrants, findings):
    again = json.loads(site.run("standings", data_set, "--json").stdout)["tables"]
    differing = len(definition["tracks"]) * len(definition["phases"]) - len(again)
    for table in again:
        asked = urlencode({key: table[key] for key in ("phase", "track")})
        rows = site.get(f"/api/v1/competitions/{definition['slug']}/standings?{asked}").json()[
            "items"
        ]
        differing += rows != table["items"]
        title = f"{table['phase']}, {table['track']}"
        is_final = table["phase"] == definition["phases"][-1]["name"]
        ranks = audit.champions_ranks(rows, entrants, table["track"])
        findings.note(f"{title}: the champions' ranks", ranks, not is_final or set(ranks) == {1})
        if not is_final:
            correlation = round(audit.rank_correlation(rows, entrants), 2)
            findings.note(f"{title}: rank correlation with skill", correlation)
    findings.note("tables that the data set does not reproduce", differing, not differing)
