"""Teams, their members and their keys."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from agents import team_keys
from agents.credentials import hash_token
from agents.models import Kind, Player
from agents.names import clean_name, look_alike, name_key
from arena_lib.mistakes import quoted
from competitions.models import Competition, Member, RefusedError, ReplacedKey, Team, TeamState

MOST_TEAMS = 2000
MOST_MEMBERS = 50
"""With those who are only invited."""


class UnknownKeyError(RefusedError):
    """What was given as a team's key is none."""


def with_key(key: str) -> Team | None:
    """Return the team that has this key, whatever its spaces and letter case."""
    key_hash = hash_token(team_keys.normalise(key))
    return Team.objects.select_related("competition").filter(key_hash=key_hash).first()


def holder_of(key: str) -> Team:
    """Return the team that has this key, or raise `UnknownKeyError` with what is wrong with it."""
    if team := with_key(key):
        return team
    if ReplacedKey.objects.filter(pk=hash_token(team_keys.normalise(key))).exists():
        raise UnknownKeyError("That team key has been replaced. Use the new one.")
    raise UnknownKeyError(team_keys.why_unknown(key))


def lock(team: Team) -> None:
    """Reload it, and hold off other changes to it and its entries until the transaction ends."""
    team.refresh_from_db(from_queryset=Team.objects.select_for_update(no_key=True))


def division_called(competition: Competition, name: str) -> str:
    """No name means the first division."""
    divisions = competition.definition.divisions
    if not name.strip():
        return next(iter(divisions), "")
    for division in divisions:
        if name_key(division) == name_key(name.strip()):
            return division
    known = f"Choose from {', '.join(divisions)}." if divisions else f"{competition} has none."
    raise RefusedError(f"There is no division {quoted(name)}. {known}")


@transaction.atomic
def sign_up(competition: Competition, name: str, division: str, key: str, user: User) -> Team:
    """Make a team with this key and the user as its member. It awaits approval."""
    team = _create(competition, name, division, key, TeamState.PENDING)
    join(team, user)
    return team


@transaction.atomic
def add(competition: Competition, name: str, division: str, key: str, by: str) -> Team:
    """Make an approved team with no members. Whoever is given the key can join it."""
    team = _create(competition, name, division, key, TeamState.APPROVED)
    in_division = f", in {team.division}" if team.division else ""
    competition.record(by, f"Added the team {team}{in_division}.")
    return team


def _create(competition: Competition, name: str, division: str, key: str, state: TeamState) -> Team:
    if not competition.takes_entries():
        raise RefusedError(f"{competition} takes no more teams.")
    if competition.teams.exclude(state=TeamState.DECLINED).count() >= MOST_TEAMS:
        raise RefusedError(f"A competition can have {MOST_TEAMS:,} teams.")
    if team_keys.holds_one(name):
        raise RefusedError("That is a team's key, and a team's name is public. Choose a name.")
    try:
        name = clean_name(name)
        for other in competition.teams.values_list("name", flat=True):
            if look_alike(name, other):
                raise RefusedError(f"Another team is called {other}.")
        with transaction.atomic():
            team = competition.teams.create(
                name=name,
                name_key=name_key(name),
                division=division_called(competition, division),
                state=state,
                key_hash=hash_token(key),
            )
    except ValidationError as error:
        raise RefusedError(error.message) from None
    except IntegrityError:
        raise RefusedError(f"Another team is called {name}.") from None
    return team


def invite(team: Team, username: str) -> None:
    user = User.objects.filter(username__iexact=username.strip(), is_active=True).first()
    if user is None:
        raise RefusedError(f"No account is called {quoted(username)}. They must sign up first.")
    if other := team.competition.team_of(user):
        raise RefusedError(f"{user} is in {other} already, and a person is in one team.")
    _check_room(team)
    team.members.get_or_create(competition=team.competition, user=user)


def _check_room(team: Team) -> None:
    if team.members.count() >= MOST_MEMBERS:
        raise RefusedError(f"A team can have {MOST_MEMBERS} members, with those invited.")


def join(team: Team, user: User) -> None:
    """For somebody who was invited, who made the team, or who has its key."""
    competition = team.competition
    if competition.team_of(user) == team:
        return
    if not team.members.filter(user=user).exists():
        _check_room(team)
    try:
        with transaction.atomic():
            Member.objects.update_or_create(
                competition=competition, team=team, user=user, defaults={"accepted": True}
            )
    except IntegrityError:
        other = competition.team_of(user)
        raise RefusedError(f"You are in {other} already, and a person is in one team.") from None
    if competition.organisers.filter(pk=user.pk).exists():
        competition.record(user.username, f"Joined the team {team}, and is an organiser too.")


def remove(member: Member) -> None:
    """Withdraw an invitation, or end a membership."""
    team = member.team
    others = team.members.filter(accepted=True).exclude(pk=member.pk)
    if member.accepted and not others.exists() and team.entries.exists():
        raise RefusedError("A team that has entries keeps its last member.")
    member.delete()


@transaction.atomic
def replace_key(team: Team, key: str) -> None:
    """Give the team this key in place of its old one.

    The remote entries lose their tokens too, since the stock client derives them from the key.
    Each gets a new one, and keeps its results, when it registers again with the new key.
    """
    lock(team)
    ReplacedKey.objects.create(key_hash=team.key_hash, team=team)
    team.key_hash = hash_token(key)
    team.save(update_fields=["key_hash"])
    running = team.entries.running().values("player")
    remote = Player.objects.filter(pk__in=running, kind=Kind.REMOTE)
    remote.update(token_hash="")
    # Whoever claimed an entry with its old token could otherwise give it a new one.
    remote.exclude(owner__in=team.members.filter(accepted=True).values("user")).update(owner=None)
