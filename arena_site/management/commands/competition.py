import json
import os
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from agents import team_keys
from arena_lib.mistakes import did_you_mean, quoted
from arena_lib.terminal import printable
from arena_lib.yaml_file import FileMistakeError
from arena_site.operations.preparation import prepare_database
from competitions.actions import defining, phases, releasing, rulings, teams
from competitions.actions.locking import locked, unconditional
from competitions.config import definition_file, team_list
from competitions.models import Competition, PhaseState, RefusedError
from competitions.records import dataset, keys_file
from competitions.standings import tables

BY = "The site's operator"
NO_REASON = "Done from the command line."


class Command(BaseCommand):
    help = "Run a competition. Its organisers can do all this, and more, on its pages."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

        def add(name: str, does: str, first: str = "slug", reason: bool = False) -> ArgumentParser:
            command = commands.add_parser(name, help=does, description=does)
            command.add_argument(first, type=Path if first == "file" else str)
            command.add_argument("--json", action="store_true", help="print only JSON")
            if reason:
                command.add_argument("--reason", default=NO_REASON, help="for the public record")
            return command

        commands.add_parser("example", help="print a file to start from")
        add("create", "make a competition from its file", "file")
        add("update", "change a competition to what its file now says", "file", reason=True)
        team = add("add-team", "add an approved team, and print its key")
        team.add_argument("name")
        team.add_argument("--division", default="", help="default: the first")
        listed = add("add-teams", "add all the teams of a list, and write their keys to a file")
        listed.add_argument("file", type=Path, help="CSV or xlsx, with name and perhaps division")
        listed.add_argument(
            "--output", metavar="KEYS", type=Path, required=True, help="a new CSV or .xlsx file"
        )
        add("status", "say how far it is")
        advance = add("advance", "close the phase that is open, and open the next", reason=True)
        advance.add_argument("--early", action="store_true", help="even a final yet to be played")
        release = add("release", "end it, and publish its matches and data set", reason=True)
        release.add_argument("--early", action="store_true", help="even with phases left to play")
        release.add_argument("--output", metavar="FILE", help="write the data set here too")
        add("export", "write its data set").add_argument("--output", metavar="FILE", required=True)

    def handle(self, *args: Any, command: str, **options: Any) -> None:
        if command == "example":
            self.stdout.write(definition_file.EXAMPLE.read_text())
            return
        prepare_database()
        try:
            answer, lines = _run(command, options)
        except (FileMistakeError, RefusedError) as error:
            raise CommandError(_printable(str(error).splitlines())) from None
        self.stdout.write(json.dumps(answer) if options["json"] else _printable(lines))


def _printable(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))


def _run(command: str, options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Run a subcommand, and return what to print, both as JSON and as lines."""
    reason = rulings.checked(options.get("reason", NO_REASON))
    if command == "create":
        definition = definition_file.definition_in(definition_file.read(options["file"]))
        return _status(defining.create(definition, BY), 0)
    document = definition_file.read(options["file"]) if command == "update" else None
    competition = _find(str(document.data.get("slug")) if document else options["slug"])
    seen = competition.acts.values_list("pk", flat=True).first() or 0
    if command == "add-team":
        key = team_keys.new()
        team = teams.add(competition, options["name"], options["division"], key, BY)
        advice = "Send it to the team. It cannot be shown again."
        answer = {"name": team.name, "division": team.division, "key": key}
        return answer, [f"Added {team}. Its key is:", key, advice]
    if command == "add-teams":
        return _add_teams(competition, options["file"], options["output"])
    if document:
        defining.update(
            competition, definition_file.definition_in(document, competition), BY, reason
        )
    elif command == "advance":
        check = unconditional if options["early"] else partial(_check_played, competition)
        phases.advance(competition, BY, reason, check)
    elif command == "release":
        releasing.release(competition, BY, reason, early=options["early"])
    if output := options.get("output"):
        _write(competition, output)
    return _status(competition, seen)


def _add_teams(
    competition: Competition, source: Path, output: Path
) -> tuple[dict[str, Any], list[str]]:
    """Add the teams in a list, and write their keys to a file.

    The teams are committed only once their keys are on disk, since no key can be shown again.
    """
    try:
        with source.open("rb") as file:
            listed = team_list.read(file)
    except OSError as error:
        raise RefusedError(f"Cannot read {source}: {error.strerror}.") from None
    with locked(competition):
        keys = teams.add_all(competition, listed, lambda _: team_keys.new(), BY)
        is_workbook = output.suffix.lower() == ".xlsx"
        _write_keys(output, (keys_file.workbook_of if is_workbook else keys_file.csv_of)(keys))
    added = [{"name": team.name, "division": team.division} for team, _ in keys]
    return {"teams": added, "output": str(output)}, [
        f"Added {len(keys):,} team{'s' * (len(keys) != 1)}. Their keys are in {output}.",
        "Send each team its own. They cannot be shown again.",
    ]


def _write_keys(output: Path, data: bytes) -> None:
    """Write a new file that only its owner can read. An old one may hold other teams' keys."""
    try:
        descriptor = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
        except BaseException:
            output.unlink()
            raise
    except OSError as error:
        raise RefusedError(f"No team was added. Cannot write {output}: {error.strerror}.") from None


def _check_played(competition: Competition) -> None:
    """Keep a second `advance`, sent by mistake, from closing the final that the first opened."""
    phase = competition.current_phase()
    if (left := phase.appointments.unplayed().count()) and not phase.matches().exists():
        raise RefusedError(
            f"{phase} is open, and none of its {left:,} matches has been played. "
            "To close it even so, add --early."
        )


def _find(slug: str) -> Competition:
    if slug.isprintable() and (found := Competition.objects.filter(slug=slug).first()):
        return found
    fix = did_you_mean(slug, list(Competition.objects.values_list("slug", flat=True)))
    raise RefusedError(f"No competition has the slug {quoted(slug)}. {fix}".strip())


def _write(competition: Competition, output: str) -> None:
    try:
        with open(output, "wb") as file:
            file.writelines(dataset.as_zip(competition))
    except OSError as error:
        again = f"`arena competition export {competition.slug}` tries again."
        raise RefusedError(f"Cannot write {output}: {error.strerror}. {again}") from None


def _status(competition: Competition, last_act: int) -> tuple[dict[str, Any], list[str]]:
    """Return a competition's status as JSON and as lines, which list the acts after `last_act`."""
    acts = competition.acts.filter(pk__gt=last_act).order_by("pk")
    lines = [line for act in acts for line in act.what.splitlines()]
    lines.append(f"{competition} is at {competition.get_absolute_url()}")
    states = []
    for phase in competition.phases.all():
        ended, live = phase.matches().ended().count(), phase.matches().open().count()
        state = {"name": str(phase), "state": phase.state, "ended": ended, "live": live}
        states.append(state | phase.plan.model_dump(mode="json", include={"opens", "closes"}))
        counts = f" Matches: {ended:,} ended, {live:,} in progress."
        begun = phase.state != PhaseState.PENDING
        lines.append(
            f"  {phase}: {phase.get_state_display()}.{counts * begun} {phase.obstacle}".rstrip()
        )
    lines += competition.definition.dates_in_words
    winners = []
    for each in tables.winners(competition):
        row = each.row
        lines.append(f"Winner{f' of {each.of}' * bool(each.of)}: {row.name} ({row.team}).")
        winners.append(
            {"track": each.track.name} | row.model_dump(include={"division", "name", "team"})
        )
    if released := competition.released_at is not None:
        lines.append(f"Its data set is at /api/v1/competitions/{competition.slug}/dataset.zip")
    answer = {"slug": competition.slug, "phases": states, "released": released, "winners": winners}
    return answer, lines
