"""Whether an entry may queue now, and if not, what its team is told."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from competitions.finals.disqualification import RULED_OUT
from competitions.matchmaking import minimums
from competitions.models import Competition, Entry, Phase

EARLY = timedelta(minutes=10)
"""An entry may wait in the queue for a phase that opens this soon, and so play on into it."""
HAS_ITS_MINIMUM = (
    "This entry has the matches that it needs, so it spends no more in this phase. "
    "Its owner can let it play on, on the team's page."
)


def refusals(phase: Phase, entries: Collection[Entry]) -> dict[Entry, str]:
    """Return why each entry may not queue, leaving out those that may.

    `phase` is the current phase of the entries' competition.
    """
    refused = {entry: entry.why_out for entry in entries if entry.why_out}
    if not phase.starts_matches:
        coming = phase.competition.next_phase()
        if not (coming and coming.is_due(timezone.now() + EARLY)):
            return dict.fromkeys(entries, why_no_play(phase.competition)) | refused
    elif phase.plan.is_final:
        to_play = phase.appointments.unfinished().filter(entries__in=entries).order_by()
        wanted = set(to_play.values_list("entries", flat=True).distinct())
        for entry in entries:
            if entry.pk not in wanted and entry not in refused:
                refused[entry] = _why_no_match(entry, phase)
    else:
        left = minimums.games_left(phase, entries)
        done = [entry for entry in entries if left.get(entry.player_id) == set()]
        return dict.fromkeys(done, HAS_ITS_MINIMUM) | refused
    return refused


def _why_no_match(entry: Entry, final: Phase) -> str:
    own, where = entry.appointments.filter(phase=final), f"the {final} phase of {final.competition}"
    if not own.exists():
        return f"This entry has no place in {where}. The team's page says why."
    if own.filter(cancelled=RULED_OUT).exists():
        return f"This entry has no more matches in {where}, because another was disqualified."
    return f"This entry has played all its matches in {where}."


def why_no_play(competition: Competition) -> str:
    if (coming := competition.next_phase()) is None:
        return f"{competition} has no more matches to play."
    opens = coming.plan.opens
    when = f"on {opens:%Y-%m-%d at %H:%M} UTC" if opens else "when the organisers say"
    when = "in a moment" if coming.is_due(timezone.now()) else when
    return f"{competition} has no phase open. Its {coming} phase opens {when}."
