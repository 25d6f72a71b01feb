"""Teams, their members and their keys."""

from collections.abc import Callable, Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from agents import team_keys
from agents.credentials import hash_token
from agents.models import Kind, Player
from agents.names import clean_name, name_key, skeletons
from arena_lib.mistakes import quoted
from competitions.actions.locking import locked
from competitions.config.team_list import ListedTeam
from competitions.models import Competition, Member, RefusedError, ReplacedKey, Team, TeamState

MOST_TEAMS = 2000
MOST_MEMBERS = 50
"""The most members that a team may have, counting open invitations."""
MISTAKES_SHOWN = 20


class UnknownKeyError(RefusedError):
    """No team has the key that was given."""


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
    """Reload the team, and lock it and its entries against changes until the transaction ends."""
    team.refresh_from_db(from_queryset=Team.objects.select_for_update(no_key=True))


def division_called(competition: Competition, name: str) -> str:
    """Return the division with this name, or the first division if the name is blank."""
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


def add_all(
    competition: Competition, listed: Sequence[ListedTeam], key_for: Callable[[str], str], by: str
) -> list[tuple[Team, str]]:
    """Make an approved team of each row, or else none, and return them with their keys.

    `key_for` makes a key from a name. A team that has its key already was added by an earlier
    sending of the same form, and is returned as it is.
    """
    if len(listed) > MOST_TEAMS:
        raise RefusedError(f"A competition can have {MOST_TEAMS:,} teams.")
    with locked(competition):
        existing = {team.key_hash: team for team in competition.teams.all()}
        taken, keys, mistakes = _TakenNames(competition), [], []
        for line, name, division in listed:
            try:
                name, division = _checked_name(name), division_called(competition, division)
                key = key_for(name)
                team = existing.pop(hash_token(key), None)
                if team is None or team.division != division:
                    taken.take(name, line)
                    team = _unsaved(competition, name, division, key, TeamState.APPROVED)
                keys.append((team, key))
            except RefusedError as error:
                mistakes.append(f"line {line}: {error}")
        if mistakes:
            more = [f"and {len(mistakes) - MISTAKES_SHOWN:,} more"] * (
                len(mistakes) > MISTAKES_SHOWN
            )
            raise RefusedError("\n".join(["No team was added.", *mistakes[:MISTAKES_SHOWN], *more]))
        if new := [team for team, _ in keys if team.pk is None]:
            _store(competition, new)
            names = (f"{team} (in {team.division})" if team.division else str(team) for team in new)
            competition.record(by, f"Added teams from a list: {', '.join(names)}.")
    return keys


def _create(competition: Competition, name: str, division: str, key: str, state: TeamState) -> Team:
    name = _checked_name(name)
    _TakenNames(competition).take(name)
    team = _unsaved(competition, name, division_called(competition, division), key, state)
    _store(competition, [team])
    return team


class _TakenNames:
    """The names of a competition's teams, indexed so that look-alike names clash."""

    def __init__(self, competition: Competition) -> None:
        self._holders: dict[tuple[int, str], str] = {}
        for name in competition.teams.values_list("name", flat=True):
            self._holders |= dict.fromkeys(enumerate(skeletons(name)), name)

    def take(self, name: str, line: int | None = None) -> None:
        looks = list(enumerate(skeletons(name)))
        for look in looks:
            if look in self._holders:
                raise RefusedError(f"Another team is called {self._holders[look]}.")
        self._holders |= dict.fromkeys(looks, f"{name}, on line {line}")


def _checked_name(name: str) -> str:
    if team_keys.holds_one(name):
        raise RefusedError("That is a team's key, and a team's name is public. Choose a name.")
    try:
        return clean_name(name)
    except ValidationError as error:
        raise RefusedError(error.message) from None


def _unsaved(
    competition: Competition, name: str, division: str, key: str, state: TeamState
) -> Team:
    return Team(
        competition=competition,
        name=name,
        name_key=name_key(name),
        division=division,
        state=state,
        key_hash=hash_token(key),
    )


def _store(competition: Competition, new: list[Team]) -> None:
    if not competition.takes_entries():
        raise RefusedError(f"{competition} takes no more teams.")
    if competition.teams.exclude(state=TeamState.DECLINED).count() + len(new) > MOST_TEAMS:
        raise RefusedError(f"A competition can have {MOST_TEAMS:,} teams.")
    try:
        with transaction.atomic():
            Team.objects.bulk_create(new)
    except IntegrityError:  # Somebody signed up at the same moment.
        called = new[0].name if len(new) == 1 else "by one of these names"
        raise RefusedError(f"Another team is called {called}.") from None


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
    """Make the user a member of the team.

    The caller checks that they were invited, made the team, or have its key.
    """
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
