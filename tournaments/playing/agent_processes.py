"""The processes of a run's Python agents. They exist only in the command that plays the run."""

from collections.abc import Collection
from contextlib import ExitStack

from agents.hosting.programs import Program, tell_result
from agents.programs.processes import AgentFailedError, AgentPool
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import priority
from matches import queries
from matches.models import Match
from tournaments import queries as run_queries
from tournaments.models import Fixture, Run
from tournaments.playing import contestants, spending, trials
from tournaments.records import events
from tournaments.scheduling import stopping

_pools: dict[str, AgentPool] = {}
"""Each agent's pool of processes, by the contestant's name."""
_lent: dict[int, tuple[ExitStack, dict[int, Program]]] = {}
"""For each match id, the stack that releases its processes, and its agents by seat."""


def load(run: Run) -> None:
    """Load each agent that has matches to play, or raise `TrialFailedError`."""
    needed = trials.needed_for(run, stopping.still_to_play(run))
    for each in run.contestants.filter(name__in=needed):
        if not (settings := each.settings).agent:
            continue
        played_as = each.player.calls.exclude(model_version="").order_by("id").last()
        version = played_as.model_version if played_as else ""
        _pools[each.name] = AgentPool(settings.agent, settings.python, settings.params, version)
        try:
            with _pools[each.name].lend() as process:
                process.start()
        except AgentFailedError as error:
            why = f"The agent of {each} could not be loaded.\n{error}"
            raise trials.TrialFailedError(why) from None
        is_bounded = settings.max_turn_usd is not None or process.reserves
        if run.terms.budget_usd is not None and not is_bounded:
            raise trials.TrialFailedError(
                f"A cap cannot be kept, because nothing bounds what {each} spends. Have it call "
                "turn.reserve(usd) before each cost, or give the most that one turn costs as "
                "max_turn_usd or --max-turn-usd (0 if it is free)."
            )


def close() -> None:
    while _pools:
        _pools.popitem()[1].close()


def count_ending(going: Collection[int | None]) -> int:
    """Count the matches that still hold agent processes, though they are not in `going`."""
    return len(_lent.keys() - set(going))


def has_processes(match: Match) -> bool:
    return match.pk in _lent


def lend(fixture: Fixture, match: Match) -> dict[int, Program]:
    """Give each of the agents' seats a process of its own, which knows nothing of the deal."""
    if match.pk in _lent or _pools.keys().isdisjoint(fixture.lineup):
        return _lent.get(match.pk, (None, {}))[1]
    run, game, lent, programs = fixture.run, catalog.games()[match.game], ExitStack(), {}
    for seat, name in enumerate(fixture.lineup):
        if name in _pools:
            # Even from the same seat, an earlier match may have shown the cards or the luck.
            place = (seat, match.pk if game.chance or game.hidden else None)
            agent, budget = run_queries.contestant(run, name), spending.budget_of(run)
            style, most = contestants.style_of(agent.settings, game.id), agent.settings.max_turn_usd
            process = lent.enter_context(_pools[name].lend((game.id, match.seed), place))
            programs[seat] = Program(agent.player, process, style, budget, most)
    return _lent.setdefault(match.pk, (lent, programs))[1]


def give_back(fixture: Fixture, match: Match) -> None:
    """Take back the processes of a match that has ended or is about to be parked."""
    lent, programs = _lent.get(match.pk, (ExitStack(), {}))
    seats = dict(programs)
    programs.clear()  # Two threads may find that the match has ended.
    if not seats:
        return
    try:
        if match.ended:
            _tell_results(fixture, match, seats)
    finally:
        with priority.waiting():
            lent.close()
        del _lent[match.pk]


def _tell_results(fixture: Fixture, match: Match, programs: dict[int, Program]) -> None:
    """Tell each agent its result. The match is over, so a failure is only reported."""
    shared = {"match_id": match.pk, "game": match.game, "reason": match.reason}
    for seat in queries.seats_of(match):
        if seat.number not in programs:
            continue
        own = {"seat": seat.number, "outcome": seat.outcome or "void", "reward": seat.reward}
        try:
            tell_result(programs[seat.number], shared | own, match.turn_seconds)
        except (AgentFailedError, EndpointError) as error:
            with events.journal(fixture.run) as added:
                name = fixture.lineup[seat.number]
                added.add("failure", name, match_id=match.pk, traceback=str(error))
