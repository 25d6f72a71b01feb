"""What the site's queue asks of competitions. See `matches.managed`."""

from collections import defaultdict
from collections.abc import Sequence

from agents.models import Player
from competitions import tasks
from competitions.finals import deadlines
from competitions.matchmaking import admission, final, ladder
from competitions.models import Competition, Entry, Phase, PhaseState
from leaderboard.models import Ladder
from matches.matchmaking import seating
from matches.matchmaking.queue import QueueRefusedError
from matches.models import Ticket


def ladder_for(player: Player) -> Ladder:
    entry = (
        Entry.objects.running().select_related("team__competition").filter(player=player).first()
    )
    if entry is None:
        raise QueueRefusedError("This version of the model is not its team's entry.")
    phase = entry.team.competition.current_phase()
    if refused := admission.refusals(phase, [entry]):
        raise QueueRefusedError(refused[entry])
    return phase.ladder


def pair(tickets: Sequence[Ticket]) -> None:
    """Pair entries' tickets in each competition's current phase, and drop those that it refuses.

    A ticket goes to the phase that is open now, whichever was open when it was made.
    """
    running = Entry.objects.running().filter(player__in={ticket.player_id for ticket in tickets})
    by_competition: dict[int, dict[int, Entry]] = defaultdict(dict)
    for entry in running.select_related("team"):
        by_competition[entry.team.competition_id][entry.player_id] = entry
    for competition in Competition.objects.filter(pk__in=by_competition):
        entries, phase = by_competition[competition.pk], competition.current_phase()
        own = [ticket for ticket in tickets if ticket.player_id in entries]
        refused = {entry.player_id for entry in admission.refusals(phase, entries.values())}
        _turn_away([ticket for ticket in own if ticket.player_id in refused])
        own = [t for t in own if t.player_id not in refused and not t.player.why_idle]
        if own and phase.starts_matches:
            _note_games(own, entries)
            if phase.plan.is_final:
                final.pair(phase, own)
            else:
                ladder.pair(phase, own, entries)


def _turn_away(tickets: list[Ticket]) -> None:
    if tickets:
        Ticket.objects.filter(pk__in=[ticket.pk for ticket in tickets], match=None).delete()
    for ticket in tickets:
        seating.tell_socket(ticket)


def _note_games(tickets: Sequence[Ticket], entries: dict[int, Entry]) -> None:
    asked = defaultdict(set)
    for ticket in tickets:
        asked[ticket.player_id].update(ticket.games)
    for player, games in asked.items():
        if games != set(entries[player].games):
            Entry.objects.filter(pk=entries[player].pk).update(games=sorted(games))


def is_under_way(ladder: Ladder) -> bool:
    return Phase.objects.filter(
        ladder=ladder, state__in=[PhaseState.OPEN, PhaseState.CLOSING]
    ).exists()


def keep_time() -> None:
    running = Phase.objects.filter(competition__released_at=None).exclude(state=PhaseState.CLOSED)
    phases = list(running.select_related("competition"))
    tasks.offer_upkeep(phases)
    for phase in phases:
        if phase.plan.is_final and phase.state == PhaseState.OPEN:
            deadlines.enforce(phase)
