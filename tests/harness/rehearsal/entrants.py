"""The teams of a rehearsal, and the three ways in which their entries play."""

import json
import random
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial

import requests

import arena_play
from tests.harness.endpoint import Endpoint, completion
from tests.harness.rehearsal import policies
from tests.harness.site import ROOT

CHAMPIONS_SKILL, OTHERS_SKILL = 1.0, 0.65
"""Each track and division has one champion. The others' skills run evenly from 0 upwards."""
REST_SECONDS_AN_ENTRY = 0.1
"""An entry that has its matches rests between more, which leaves the machine to slower clients."""

_DONE = ("has no place", "has played all", "no more matches")
_ADD_TEAMS = """
import json
from django.contrib.auth.models import User
from agents import team_keys
from agents.models import Endpoint, Player
from competitions.actions import entries, teams
cup, keys = Competition.objects.get(), {{}}
for name, division in {teams}:
    keys[name] = team_keys.new()
    team = teams.add(cup, name, division, keys[name], "the rehearsal")
    teams.join(team, User.objects.create_user(name))
for each in {hosted}:
    owner = User.objects.get(username=each["team"])
    player = Player.objects.create(name=each["name"], kind="hosted", owner=owner)
    where = dict(base_url={url!r}, model=str(each["skill"]), prompt="log", matches_at_once=1)
    Endpoint.objects.create(player=player, **where)
    tracks = [track for track in cup.definition.tracks if track.name == each["track"]]
    entries.enter_hosted(cup.team_of(owner), player, tracks, plays_on=True)
print(json.dumps(keys))
"""
_NOMINATE = """
from competitions.actions import entries
tracks = {{track.name: track for track in Competition.objects.get().definition.tracks}}
for name, track in {weakest_first}:
    entries.nominate(Entry.objects.get(player__name=name), tracks[track])
"""


@dataclass(frozen=True)
class Entrant:
    name: str
    team: str
    division: str
    track: str
    games: list
    skill: float
    client: str
    """`arena-play`, `stock` or `hosted`."""


def field_for(definition, teams, entries, each_other_client, seed):
    """Teams take turns to get an entry, and a team's entries take turns between the tracks."""
    rng, tracks, divisions = random.Random(seed), definition["tracks"], definition["divisions"]
    places = [
        (n % teams, tracks[(n // teams + n % teams // 2) % len(tracks)]) for n in range(entries)
    ]
    groups = [(track["name"], divisions[team % len(divisions)]) for team, track in places]
    champions = [groups.index(group) for group in dict.fromkeys(groups)]
    others = [n for n in rng.sample(range(entries), entries) if n not in champions]
    skills = {n: OTHERS_SKILL * at / len(others) for at, n in enumerate(others)}
    clients = dict(zip(champions, ["hosted", "stock"], strict=False))
    for client in ("stock", "hosted"):
        free = [n for n in others if n not in clients]
        wanted = each_other_client - list(clients.values()).count(client)
        clients |= dict.fromkeys(free[:: len(free) // each_other_client][:wanted], client)
    return [
        Entrant(
            name=f"agent-{n + 1}",
            team=f"team-{team + 1}",
            division=groups[n][1],
            track=track["name"],
            games=track["games"],
            skill=skills.get(n, CHAMPIONS_SKILL),
            client=clients.get(n, "arena-play"),
        )
        for n, (team, track) in enumerate(places)
    ]


class Players:
    """Enters the field, and keeps every entry queueing until the site says that it is done."""

    def __init__(self, site, field, least):
        self.site, self.field, self.failures = site, field, []
        self.ladder_over, self._least = threading.Event(), least
        self._stopped, self._stock = threading.Event(), None
        self._endpoint = Endpoint()
        self._endpoint.answer = self._answer
        script = _ADD_TEAMS.format(
            teams=list(dict.fromkeys((each.team, each.division) for each in field)),
            hosted=[asdict(each) for each in field if each.client == "hosted"],
            url=self._endpoint.url,
        )
        self.keys = json.loads(site.run("shell", "-c", script).stdout.splitlines()[-1])
        tokens = [(each, self._register(each)) for each in field if each.client == "arena-play"]
        self.restart_stock_clients()
        for arguments in tokens:
            threading.Thread(target=self._play, args=arguments, daemon=True).start()

    def _register(self, entrant):
        form = {"model_name": entrant.name, "email": self.keys[entrant.team]}
        return requests.post(f"{self.site.url}/register_model", json=form).json()["model_token"]

    def _answer(self, request):
        self._endpoint.requests.clear()
        return completion(
            policies.reply(request["messages"][-1]["content"], float(request["model"]))
        )

    def _play(self, entrant, token):
        who = {"model_name": entrant.name, "model_token": token, "server": self.site.url}
        agent, played = partial(policies.reply, skill=entrant.skill), Counter()
        options = who | {"progress": False, "prompt": "log"}  # The policies parse the log.
        while not self._stopped.is_set():
            try:
                (result,) = arena_play.play(agent, entrant.games, 1, **options)
            except arena_play.ArenaError as error:
                if "Cannot reach" in str(error):  # Before its first match, `play` does not wait.
                    self._stopped.wait(1)
                    continue
                if not any(end in str(error) for end in _DONE):
                    self.failures.append(f"{entrant.name}: {error}")
                return
            played[result.game] += 1
            if min(played[game] for game in entrant.games) >= self._least:
                self.ladder_over.wait(REST_SECONDS_AN_ENTRY * len(self.field))

    def nominate(self):
        """Each team names its strongest entry in each track."""
        order = [(each.name, each.track) for each in sorted(self.field, key=lambda e: e.skill)]
        self.site.run("shell", "-c", _NOMINATE.format(weakest_first=order))

    def restart_stock_clients(self):
        """They cannot reconnect, so their teams must start them again after an outage."""
        self._stop_stock_clients()
        own = [asdict(e) | {"key": self.keys[e.team]} for e in self.field if e.client == "stock"]
        command = [sys.executable, "-m", "tests.harness.rehearsal.stock_clients"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
        with (self.site.folder / "stock.errors").open("a") as errors:
            self._stock = subprocess.Popen(command, cwd=ROOT, stderr=errors, **pipes)
        print(
            json.dumps([self.site.url, self.site.ws_url, own]), file=self._stock.stdin, flush=True
        )

    def _stop_stock_clients(self):
        if self._stock:
            self._stock.kill()
            self._stock.communicate()

    def close(self):
        self._stopped.set()
        self._stop_stock_clients()
        self._endpoint.close()
