"""What a team's program should do now: queue for some games, wait, or end."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from django.utils import timezone

from agents.models import Kind
from arena_games import catalog
from competitions.config.definition import Track
from competitions.finals import qualifying
from competitions.matchmaking import admission, ladder, minimums
from competitions.models import Entry, Phase, RefusedError, Team, TeamState
from matches.models import Ticket

STRANDED = timedelta(seconds=3)
"""How long an entry that is short of matches waits before a rival with enough is asked to play."""
MOST_TIMES_THE_MINIMUM = 2
"""A cap on a program's matches, as a multiple of the minimum, since each may cost money."""


@dataclass(frozen=True)
class Step:
    message: str
    games: list[str] = field(default_factory=list)
    """The games to queue for. With none, the program waits unless it is done."""
    done: bool = False
    may_register: bool = False
    """A program that has just started should register its model, and then ask again."""


def for_model(team: Team, name: str, tracks: Sequence[Track]) -> Step:
    """Return the next step of the team's remote model of this name, which need not be entered yet.

    Raises `RefusedError` if it is no entry and cannot become one.
    """
    competition = team.competition
    if competition.released_at:
        return Step(f"{competition} has ended.", done=True)
    if team.state != TeamState.APPROVED:
        is_pending = team.state == TeamState.PENDING and competition.takes_entries()
        return Step(f"The team {team} is {team.get_state_display()}.", done=not is_pending)
    own = team.entries.filter(player__kind=Kind.REMOTE).select_related("player")
    entry = next((each for each in own if each.player.answers_to(name)), None)
    if entry is None:
        if competition.takes_entries():
            return Step("It is not entered yet.", may_register=True)
        names = ", ".join(str(each) for each in own if not each.why_out) or "none"
        raise RefusedError(f"{competition} takes no more entries. Those of {team}: {names}.")
    if entry.why_out:
        may_return = entry.may_return and competition.takes_entries()
        return Step(entry.why_out, done=True, may_register=may_return)
    if why := entry.player.why_idle:
        return Step(why, done=entry.player.banned or entry.player.retired)
    step = _in_phase(entry, competition.current_phase(), tracks)
    return replace(step, may_register=not step.done)


def _in_phase(entry: Entry, phase: Phase, tracks: Sequence[Track]) -> Step:
    competition = phase.competition
    if not phase.starts_matches:
        step = Step(admission.why_no_play(competition), done=True)
    elif phase.plan.is_final:
        step = _in_a_final(entry, phase)
    else:
        step = _on_a_ladder(entry, phase, tracks)
    is_left_out = phase.plan.is_final and not entry.appointments.filter(phase=phase).exists()
    if is_left_out:
        reasons = qualifying.why_left_out(entry, phase)
        step = Step(" ".join([f"This entry has no place in {phase}.", *reasons]), done=True)
    later = competition.definition.phases[phase.index + bool(phase.opened_at) :]
    has_paused = step.done or not (step.games or phase.plan.is_final)
    if has_paused and any(not (plan.is_final and is_left_out) for plan in later):
        return Step(f"{step.message} Leave this running, and it plays on in {later[0].name}.")
    return step


def _in_a_final(entry: Entry, final: Phase) -> Step:
    if why := admission.refusals(final, [entry]).get(entry):
        return Step(why, done=True)
    unplayed = final.appointments.unplayed().filter(entries=entry)
    games = sorted(set(unplayed.values_list("fixture__game", flat=True)))
    return Step(f"It has matches to play in {final}. Each starts when its rivals are there.", games)


def _on_a_ladder(entry: Entry, phase: Phase, tracks: Sequence[Track]) -> Step:
    """Return an entry's next step on a ladder.

    It queues for the games that it is short of, and then for those that a stranded rival needs.
    """
    needed = minimums.needed(phase)
    played = minimums.played(phase, [entry.player_id])
    own = {game: played[entry.player_id, game] for track in tracks for game in track.games}
    if short := [game for game, count in own.items() if count < needed[game]]:
        return Step(f"It needs more matches in {phase}. Each starts when rivals are there.", short)
    spare = {game for game, count in own.items() if count < MOST_TIMES_THE_MINIMUM * needed[game]}
    is_wanted, stranded = _rivals_needs(entry, phase, spare)
    if stranded:
        return Step("A rival is short of matches, and has nobody else to play.", stranded)
    is_playing = phase.matches().open().filter(seats__player=entry.player_id).exists()
    return Step(f"It has the matches that it needs in {phase}.", done=not (is_wanted or is_playing))


def _rivals_needs(entry: Entry, phase: Phase, games: set[str]) -> tuple[bool, list[str]]:
    """Return whether an active rival needs any of these games, and those where one is stranded.

    A rival is active if it is queued or playing, and stranded if it has waited for `STRANDED` with
    too few teams queued to fill a match.
    """
    now, needed = timezone.now(), minimums.needed(phase)
    others = Entry.objects.of(phase.competition).exclude(team=entry.team_id)
    teams = dict(others.values_list("player", "team"))
    tickets = list(Ticket.objects.filter(player__in=teams, match=None, expires_at__gt=now))
    at_hand = {ticket.player_id: ticket.games for ticket in tickets}
    at_hand |= others.filter(player__in=ladder.at_play(phase)).values_list("player", "games")
    played = minimums.played(phase, at_hand)
    short = {
        (player, game)
        for player, wanted in at_hand.items()
        for game in games.intersection(wanted)
        if played[player, game] < needed[game]
    }
    stranded = []
    for game in sorted(games & catalog.games().keys()):
        waiting = [ticket for ticket in tickets if game in ticket.games]
        has_room = len({teams[t.player_id] for t in waiting}) < catalog.games()[game].seats
        if has_room and any(
            (t.player_id, game) in short and t.created_at < now - STRANDED for t in waiting
        ):
            stranded.append(game)
    return bool(short), stranded
