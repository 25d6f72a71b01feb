from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from arena_site.management import model_options
from arena_site.management.run_command import RunCommand
from tournaments.actions import Plan
from tournaments.config import suites
from tournaments.config.suites import Suite
from tournaments.models import RunKind


class Command(RunCommand):
    help = "Score one model or Python agent against frozen opponents."
    kind = RunKind.EVALUATE

    def add_arguments(self, parser: ArgumentParser) -> None:
        listed = ", ".join(suites.NAMES)
        parser.add_argument("--suite", help=f"{listed} or a YAML file (default: {suites.DEFAULT})")
        parser.add_argument("--games", nargs="+", metavar="GAME", help="in place of the suite's")
        parser.add_argument("--size", type=int, metavar="N", help="deals of each game")
        parser.add_argument(
            "--precision",
            type=float,
            metavar="ELO",
            help="choose levels adaptively, and stop once the interval is within this either way",
        )
        parser.add_argument("--concurrency", type=int, default=8)
        parser.add_argument("--agent", metavar="MODULE:NAME", help="in place of a model")
        parser.add_argument("--python", metavar="PATH", help="the interpreter for the agent")
        super().add_arguments(parser)
        model_options.add_flags(parser)

    def plan(self, options: dict[str, Any]) -> Plan:
        model = model_options.chosen(options)
        is_model = model.get("model") and (model.get("base_url") or model.get("provider"))
        if not (is_model or options["agent"]):
            raise CommandError("Give --model and --base-url (or --provider), --agent or --resume.")
        suite, changes = _suite(options, model.get("prompt"))
        chosen = model_options.checked({"prompt": suite.prompt} | model)
        changes |= {
            f"{chosen.prompt} prompt": chosen.prompt != suite.prompt,
            "no legal moves": not chosen.legal_moves,
            f"{chosen.answer_format} answers": chosen.answer_format != "text",
            "own template": bool(chosen.template),
        }
        changed = ", ".join(change for change, made in changes.items() if made)
        name = (options["agent"] or chosen.model)[-80:]
        if name.casefold() in (each.name.casefold() for each in suite.opponents):
            name = f"{name[-68:]} (evaluated)"
        agent = {"agent": options["agent"], "python": options["python"]}
        contestant = {"name": name, "prompt": chosen.prompt, **model, **agent}
        return Plan(
            self.kind,
            f"{suite.name} ({changed})" if changed else suite.name,
            suite.profile(contestant, options["concurrency"]),
            {"rated": suite.is_rated},
        )

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        if not options["json"]:
            self.stdout.write(f"Suite: {report['label']}\n\n")
        super().show(report, options)


def _suite(options: dict[str, Any], prompt: str | None) -> tuple[Suite, dict[str, bool]]:
    """With the flags applied, and whether each of them changed it."""
    named = suites.find(options["suite"] or ("arena-eval-1" if prompt == "log" else suites.DEFAULT))
    if str(options["suite"]).startswith("arena-eval") and prompt not in (None, named.prompt):
        raise CommandError(f"{named.name} has the {named.prompt} prompt. Drop --suite or --prompt.")
    if options["precision"] is not None and not options["suite"]:
        named = suites.find("adaptive")
    games = [
        name for listed in options["games"] or () for name in listed.split(",") if name.strip()
    ]
    flags = {"games": games or None, "size": options["size"], "precision": options["precision"]}
    given = {key: value for key, value in flags.items() if value is not None}
    suite = Suite.model_validate(named.model_dump() | given)
    return suite, {
        "own games": set(suite.games) != set(named.games),
        f"size {suite.size}": suite.size != named.size,
        f"precision {suite.precision or 0:g}": suite.precision != named.precision,
    }
