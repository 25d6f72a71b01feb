"""A competition that is played in the test's own process."""

from django.contrib.auth.models import User

from agents import credentials, house, team_keys
from agents.models import Endpoint, Kind, Player
from arena_games import catalog
from competitions.actions import defining, entries, phases, teams
from competitions.config import checking
from competitions.matchmaking import manager
from competitions.models import Competition
from matches.actions import ending, joining, saving
from matches.matchmaking import matchmaker, queue
from matches.models import Match, Ticket

LADDER = {"name": "qualifying", "format": "ladder"}
FINAL = {"name": "final", "format": "final", "matches": 2}


def written(games=("TicTacToe-v0",), min_matches=1, **changes):
    return {
        "name": "Winter Cup",
        "slug": "cup",
        "max_entries": 2,
        "tracks": [{"name": "boards", "games": list(games), "min_matches": min_matches}],
        "phases": [LADDER],
    } | changes


class Cup:
    def __init__(self, *args, **changes):
        house.sync_bots()
        data = written(*args, **changes)
        self.organiser = User.objects.create_user(f"organiser of {data['slug']}")
        self._open(defining.create(checking.check(data), "test", self.organiser).slug)

    @classmethod
    def stored_as(cls, slug):
        cup = cls.__new__(cls)
        cup._open(slug)
        return cup

    def _open(self, slug):
        self.slug, self.keys = slug, {}
        self.url, self.api = f"/competitions/{slug}/", f"/api/v1/competitions/{slug}"

    @property
    def stored(self):
        return Competition.objects.get(slug=self.slug)

    @property
    def phase(self):
        return self.stored.current_phase()

    def team(self, name, division=""):
        if name not in self.keys:
            self.keys[name] = team_keys.new()
            teams.add(self.stored, name, division, self.keys[name], "test")
        return self.stored.teams.get(name=name)

    def member(self, name):
        user = User.objects.create_user(f"member of {name}")
        teams.join(self.team(name), user)
        return user

    def entry(self, name):
        """Its team is named after its first letter."""
        self.team(name[0].upper())
        entries.register(name, "", self.keys[name[0].upper()], f"token-{name}", False)
        return Player.objects.get(name=name)

    def entries(self, names):
        return [self.entry(name) for name in names.split()]

    def hosted(self, name, owner):
        player = Player.objects.create(name=name, kind=Kind.HOSTED, owner=owner)
        where = {"base_url": "https://models.example/v1", "sealed_key": credentials.seal("k")}
        Endpoint.objects.create(player=player, model="m", **where)
        entries.enter_hosted(self.team(name[0].upper()), player, self.stored.definition.tracks)
        return Player.objects.get(pk=player.pk)

    def queue(self, *players, games=None):
        for player in players:
            queue.enqueue(player, catalog.resolve(games or self.stored.definition.games))

    def pair(self, *players, join=True, games=None):
        """Queue them, and return the matches that start."""
        before = list(Match.objects.values_list("pk", flat=True))
        self.queue(*players, games=games)
        Ticket.objects.update(just_met=[])  # Or a rematch would have to wait.
        matchmaker.make_matches()
        started = list(Match.objects.exclude(pk__in=before).order_by("pk"))
        for match in started if join else ():
            for seat in match.seats.filter(joined=False):
                joining.join(seat, "socket")
            match.refresh_from_db()
        return started

    def win(self, match, winner):
        with saving.locked(match.pk) as locked:
            rewards = [1 if seat.player_id == winner.pk else -1 for seat in locked.seats.all()]
            ending.finish(locked, rewards, "It won.")

    def beat(self, winner, *losers, times=1):
        for _ in range(times):
            (match,) = self.pair(winner, *losers)
            self.win(match, winner)
        return match

    def advance(self):
        phases.advance(self.stored, "test", "It is time.")

    def tick(self):
        """What the web process and a worker do each second."""
        phase = self.phase
        if phase.plan.is_final:
            manager.deadlines.enforce(phase)
        phases.keep_up(self.stored)

    def standings(self, client, query=""):
        return client.get(f"{self.api}/standings?{query}").json()["items"]

    def order(self, client, query=""):
        return [row["name"] for row in self.standings(client, query)]

    def act(self, client, action, status=302, **fields):
        """As the organiser, in the browser."""
        client.force_login(self.organiser)
        answer = client.post(f"{self.url}organise/", {"action": action, "reason": "Why."} | fields)
        client.logout()
        assert answer.status_code == status, answer.text
        return answer

    def record(self):
        return " ".join(self.stored.acts.order_by("id").values_list("what", flat=True))
