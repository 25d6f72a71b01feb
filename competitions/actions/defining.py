"""Creating a competition, and changing its definition."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F
from django.db.models.functions import Lower
from django.utils import timezone

from arena_games import catalog
from competitions.actions import phases
from competitions.actions.locking import Precondition, locked, unconditional
from competitions.config import checking
from competitions.config.definition import FINALS_KEYS, Definition, PhasePlan, Track
from competitions.matchmaking.starting import lock_if_open
from competitions.models import Competition, Phase, PhaseState, RefusedError, ladder_slug
from leaderboard.models import Fillers, Ladder

RUNNING_AN_ORGANISER = 10
_IN_WORDS = {
    "max_entries": "entries for each team",
    "fillers": "who may fill a seat",
    "min_matches": "matches to qualify",
    "in_progress": "matches in progress at the close",
    "hide_standings": "hidden standings",
    "window_minutes": "minutes for each round",
}
"""The public record's labels for the keys of a definition that are not plain words."""


def create(definition: Definition, by: str, creator: User | None = None) -> Competition:
    """Create a competition from a definition that has passed `checking.check`."""
    if creator and not creator.is_superuser:
        running = Competition.objects.filter(organisers=creator, released_at=None)
        if running.count() >= RUNNING_AN_ORGANISER:
            raise RefusedError(f"An account may run {RUNNING_AN_ORGANISER} competitions at once.")
    competition = Competition(slug=definition.slug)
    try:
        with transaction.atomic():
            _store(competition, definition, creator)
            competition.record(by, f"Created {competition}.")
    except IntegrityError:
        raise RefusedError(f"The short name {definition.slug} is taken. Choose another.") from None
    phases.catch_up(competition)
    return competition


def update(
    competition: Competition,
    new: Definition,
    by: str,
    reason: str,
    editor: User | None = None,
    precondition: Precondition = unconditional,
) -> list[str]:
    """Store a new definition, and return what changed. New dates reschedule a phase."""
    with locked(competition, precondition):
        if competition.released_at:
            raise RefusedError(f"{competition} has been released, so it cannot change.")
        for place, problem in checking.change_faults(new, competition):
            # A phase opened, or a match began, after the definition was checked.
            raise RefusedError(f"Nothing was saved. {place[-1]}: {problem}")
        old = competition.definition
        _store(competition, new, editor)
        if changes := list(_changes(old, competition.definition)):
            competition.record(by, " ".join(changes), reason)
            competition.phases.filter(state=PhaseState.PENDING).update(obstacle="")
            _postpone_if_moved(competition.current_phase(), old)
        if new.divisions and competition.teams.filter(division="").update(
            division=new.divisions[0]
        ):
            competition.phases.update(revision=F("revision") + 1)
    phases.catch_up(competition)
    return changes


def _postpone_if_moved(phase: Phase, old: Definition) -> None:
    """Make an open phase pending again if its start was moved later and it has no match yet."""
    opens = phase.plan.opens
    later = opens and opens > timezone.now() and opens != old.phases[phase.index].opens
    if later and lock_if_open(phase) and not phase.matches().exists():
        unopened = {"state": PhaseState.PENDING, "called": False, "opened_at": None}
        Phase.objects.filter(pk=phase.pk).update(**unopened)


def _store(competition: Competition, definition: Definition, also_run_by: User | None) -> None:
    names = [name.lower() for name in definition.organisers]
    organisers = set[User](User.objects.annotate(name=Lower("username")).filter(name__in=names))
    if also_run_by and not (also_run_by.is_superuser and competition.pk):
        organisers.add(also_run_by)
    competition.definition = definition.model_copy(
        update={"organisers": sorted(user.username for user in organisers)}
    )
    competition.defined = competition.definition.model_dump(mode="json")
    competition.save(update_fields=["defined"] if competition.pk else None)
    competition.organisers.set(organisers)
    for index, plan in enumerate(definition.phases):
        settings = {
            "name": f"{definition.name}: {plan.name}"[:100],
            "games": definition.games,
            "fillers": Fillers.HOUSE if definition.fillers else Fillers.NOBODY,
            "managed": True,
            "hides_ratings": plan.hide_standings,
        }
        slug = ladder_slug(definition.slug, index + 1)
        ladder, _ = Ladder.objects.update_or_create(pk=slug, defaults=settings)
        Phase.objects.get_or_create(competition=competition, index=index, ladder=ladder)
    competition.phases.filter(index__gte=len(definition.phases)).delete()


def _changes(old: Definition, new: Definition) -> Iterator[str]:
    for key, value in new:
        before = getattr(old, key)
        if value == before:
            continue
        if key == "rules":
            yield "Changed the rules."
        elif key in ("tracks", "phases"):
            yield from _changes_in_parts(key, before, value)
        else:
            yield _changed(_IN_WORDS.get(key, key), before, value)


def _changes_in_parts(
    key: str, old: Sequence[Track | PhasePlan], new: Sequence[Track | PhasePlan]
) -> Iterator[str]:
    if len(old) != len(new):
        yield _changed(key, [part.name for part in old], [part.name for part in new])
    for was, now in zip(old, new, strict=False):
        for name, value in now:
            applies = name not in FINALS_KEYS or getattr(now, "is_final", False)
            if applies and value != getattr(was, name):
                values = [getattr(was, name), value]
                if name == "games":
                    values = [list(map(catalog.game_title, games)) for games in values]
                yield _changed(f"{was.name}: {_IN_WORDS.get(name, name)}", *values)


def _changed(what: str, before: object, after: object) -> str:
    return f"Changed {what} from {_shown(before)} to {_shown(after)}."


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M} UTC"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None else str(value)
