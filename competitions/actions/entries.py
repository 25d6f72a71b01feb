"""Entering a team's models, withdrawing them, and naming one for the final."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from agents import registration, team_keys
from agents.credentials import hash_token, new_token
from agents.models import Kind, Player
from agents.names import name_key
from competitions.actions import teams
from competitions.config.definition import Track
from competitions.models import Entry, PhaseState, RefusedError, Team, TeamState
from matches.models import Ticket


def register(
    name: str, description: str, email: str, token: str | None, small: bool, address: str = ""
) -> str:
    """Register a remote model. A team's key in place of the email makes it that team's entry."""
    if not team_keys.looks_like_one(email):
        return registration.register(name, description, email.strip(), token, small, address)
    model = Player(name=name, description=description, small=small, address=address)
    spelling = "" if email == team_keys.normalise(email) else hash_token(email)
    try:
        return _register_entry(teams.holder_of(email), model, token or new_token(), spelling)
    except RefusedError as error:
        # Not a clash, since clients take one to be about the email and would play on.
        raise registration.ClosedError(str(error)) from None
    except IntegrityError:
        raise registration.ClashError(
            "Another model has that token, that name, or a name that looks like it."
        ) from None


@transaction.atomic
def _register_entry(team: Team, model: Player, token: str, spelling: str) -> str:
    """Enter a remote model for the team, or recognise its entry, and return its token.

    The stock client derives its token from the key as it was typed. So an entry may bring a new
    token if it spells the key differently, and otherwise a new token means a different agent.
    """
    teams.lock(team)
    known, token_hash = Player.objects.filter(key=name_key(model.name)).first(), hash_token(token)
    own = team.entries.running().filter(player__kind=Kind.REMOTE)
    if known is None:
        model.kind, model.token_hash = Kind.REMOTE, token_hash
        model.save()
        _enter(team, model)
    elif entry := own.filter(player=known).first():
        if known.token_hash not in ("", token_hash) and entry.key_spelling == spelling:
            raise registration.ClashError(
                f"Your entry {known} has a different token. Give that token, or use a new name. "
                "Replacing the team's key clears the token of every entry."
            )
        Player.objects.filter(pk=known.pk).update(token_hash=token_hash)
        if entry.may_return:
            enter_again(entry)
    elif known.kind == Kind.REMOTE and known.token_hash == token_hash:
        _enter(team, known)
    else:
        raise RefusedError(f"Another player is called {model.name}. Choose a new name.")
    own.filter(player=known or model).update(key_spelling=spelling)
    return token


def games_in(tracks: Sequence[Track]) -> list[str]:
    if not tracks:
        raise RefusedError("Choose a track.")
    return list(dict.fromkeys(game for track in tracks for game in track.games))


@transaction.atomic
def enter_hosted(
    team: Team, player: Player, tracks: Sequence[Track], *, plays_on: bool = False
) -> None:
    """Enter a hosted model, which from now on queues for these tracks' games and nothing else."""
    teams.lock(team)
    player.games = games_in(tracks)
    player.save(update_fields=["games"])
    _enter(team, player, plays_on=plays_on)


def check_room(team: Team) -> None:
    """Raise `RefusedError` unless the team may have one more entry."""
    competition = team.competition
    most = competition.definition.max_entries
    if team.state != TeamState.APPROVED:
        raise RefusedError(f"The team {team} is {team.get_state_display()}.")
    if not competition.takes_entries():
        raise RefusedError(f"{competition} takes no more entries.")
    if team.entries.filter(withdrawn_at=None).count() >= most:
        raise RefusedError(
            f"{competition} allows a team {most} {'entry' if most == 1 else 'entries'}. "
            "Withdraw one on the team's page first."
        )


def _enter(team: Team, player: Player, *, plays_on: bool = False) -> None:
    withdrawn = team.entries.filter(player=player).exclude(withdrawn_at=None)
    if entry := withdrawn.first():
        withdrawn.update(games=player.games, plays_on=plays_on)
        enter_again(entry)
        return
    if not Player.objects.filter(pk=player.pk, entered=False).update(entered=True):
        raise RefusedError(
            f"{player} is entered in a competition already. It is free once that is released."
        )
    check_room(team)
    team.entries.create(player=player, games=player.games, plays_on=plays_on)
    Ticket.objects.filter(player=player, match=None).delete()


@transaction.atomic
def enter_again(entry: Entry) -> None:
    """Bring a withdrawn entry back with the results that it had, so withdrawing erases none."""
    teams.lock(entry.team)
    if not entry.may_return:
        raise RefusedError(f"{entry} cannot be entered again.")
    check_room(entry.team)
    Entry.objects.filter(pk=entry.pk).update(withdrawn_at=None)


def let_play_on(entry: Entry, user: User, *, plays_on: bool) -> None:
    """Set whether a hosted entry plays past a ladder's minimum. Any member may stop it."""
    if plays_on and entry.player.owner_id != user.pk:
        raise RefusedError(f"Only the owner of {entry}, who pays for it, may let it play on.")
    Entry.objects.filter(pk=entry.pk).update(plays_on=plays_on)


@transaction.atomic
def follow_version(old: Player, new: Player) -> None:
    """Replace a hosted model's entry with one for its new version, which has no results."""
    if entry := Entry.objects.running().filter(player=old).first():
        fate = {"withdrawn_at": entry.withdrawn_at, "disqualified": entry.disqualified}
        entry.team.entries.create(player=new, games=new.games, plays_on=entry.plays_on, **fate)
        Entry.objects.filter(pk=entry.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())


def withdraw(entry: Entry) -> None:
    """Withdraw an entry, which leaves the open phase's standings and frees its team's slot."""
    if entry.disqualified:
        raise RefusedError("A disqualified entry keeps its place in the team's limit.")
    if entry.appointments.exclude(phase__state=PhaseState.CLOSED).exists():
        raise RefusedError("A finalist cannot be withdrawn. It forfeits what it does not play.")
    Entry.objects.filter(pk=entry.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())


@transaction.atomic
def nominate(entry: Entry, track: Track) -> None:
    team = entry.team
    if not team.competition.has_a_final_to_come():
        raise RefusedError("There is no final left to name an entry for.")
    if entry.why_out:
        raise RefusedError(entry.why_out)
    teams.lock(team)
    team.nominees[track.name] = entry.player_id
    team.save(update_fields=["nominees"])
