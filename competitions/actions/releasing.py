"""Ending a competition, and publishing its matches."""

from django.db.models import Q
from django.utils import timezone

from agents.models import KEPT_FAILING, PAUSED_AT_RELEASE, UNCHECKED, Kind, Player, Players
from competitions.actions import phases
from competitions.actions.locking import Precondition, locked, unconditional
from competitions.models import Competition, Entry, PhaseState, RefusedError
from matches.actions import ending
from matches.models import Ticket

RELEASED_ON_IT = "The competition ended while this match was in progress."


def release(
    competition: Competition,
    by: str,
    reason: str,
    precondition: Precondition = unconditional,
    *,
    early: bool = False,
) -> None:
    """Close the last phase, lift the embargo, and let the entries play elsewhere."""
    with locked(competition, precondition):
        _check_unreleased(competition)
        if not early and (coming := competition.next_phase()):
            raise RefusedError(f"{coming} has not been played. Advance to it, or release early.")
        last = competition.current_phase()
        phases.stop(last, by, reason)
    if live := list(last.matches().open().values_list("pk", flat=True)):
        ending.annul(*live, reason=RELEASED_ON_IT)
        competition.record(by, f"Voided the matches in progress ({len(live)}).", reason)
    if last.state == PhaseState.CLOSING:
        phases.finish_closing(last)
    with locked(competition):
        _check_unreleased(competition)
        competition.released_at = timezone.now()
        competition.save(update_fields=["released_at"])
        for phase in competition.phases.all():
            phases.publish_if_due(phase)
        phases.freeze(competition)
        players = Entry.objects.of(competition).values("player")
        Player.objects.filter(pk__in=players).update(entered=False)
        _pause_hosted(Player.objects.filter(pk__in=players))
        Ticket.objects.filter(player__in=players, match=None).delete()
        competition.record(by, "Released the matches and the data set.", reason)


def _pause_hosted(players: Players) -> None:
    """Keep hosted entries from spending on the open ladder, which nobody entered them for.

    A pause for failures is replaced too, because correcting the endpoint would end it.
    """
    would_play = Q(paused_because="") | Q(paused_because__startswith=KEPT_FAILING)
    would_play |= Q(paused_because__startswith=UNCHECKED)
    players.filter(would_play, kind=Kind.HOSTED, retired=False).update(
        paused_because=PAUSED_AT_RELEASE
    )


def _check_unreleased(competition: Competition) -> None:
    if competition.released_at:
        raise RefusedError(f"{competition} has been released already.")
