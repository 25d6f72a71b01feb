from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from agents.models import Kind, Player
from agents.names import name_key
from arena_site.management import model_options
from arena_site.management.run_command import RunCommand, prepare
from tournaments import known_deals, presets
from tournaments.config import suites
from tournaments.config.profiles import ContestantSettings
from tournaments.config.suites import Suite
from tournaments.definitions import Definition
from tournaments.models import Run, RunKind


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
        parser.add_argument(
            "--deals-of",
            type=int,
            metavar="RUN",
            help="play a finished evaluation's suite and deals, for `arena compare`",
        )
        parser.add_argument("--concurrency", type=int, default=8)
        parser.add_argument("--player", metavar="NAME", help="a model that `arena add-model` added")
        parser.add_argument("--agent", metavar="MODULE:NAME", help="in place of a model")
        parser.add_argument("--python", metavar="PATH", help="the interpreter for the agent")
        super().add_arguments(parser)
        model_options.add_flags(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["deals_of"] is not None and (options["resume"] or options["seed"] is not None):
            raise CommandError("--deals-of decides a new run's deals. Drop --seed and --resume.")
        super().handle(*args, **options)

    def definition(self, options: dict[str, Any]) -> Definition:
        model = model_options.chosen(options)
        earlier = self._earlier(options["deals_of"])
        suite = known_deals.suite_of(earlier) if earlier else _suite(options, model.get("prompt"))
        games = [
            name for each in options["games"] or () for name in each.split(",") if name.strip()
        ]
        flags = {"games": games or None, "size": options["size"], "precision": options["precision"]}
        changes = {key: value for key, value in flags.items() if value is not None}
        own = _stored(options, model) if options["player"] else _described(options, model, suite)
        at_once = options["concurrency"]
        if earlier is None:
            return presets.evaluation(suite, own, concurrency=at_once, changes=changes)
        if options["suite"]:
            changes["name"] = suites.find(options["suite"]).name
        return known_deals.evaluation(earlier, own, concurrency=at_once, asked=changes)

    def _earlier(self, run_id: int | None) -> Run | None:
        if run_id is None:
            return None
        prepare()
        return self.find(run_id)

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        if not options["json"]:
            self.stdout.write(f"Suite: {report['label']}\n\n")
        super().show(report, options)


def _suite(options: dict[str, Any], prompt: str | None) -> Suite:
    named = suites.find(options["suite"] or ("arena-eval-1" if prompt == "log" else suites.DEFAULT))
    if str(options["suite"]).startswith("arena-eval") and prompt not in (None, named.prompt):
        raise CommandError(f"{named.name} has the {named.prompt} prompt. Drop --suite or --prompt.")
    is_adaptive = options["precision"] is not None and not options["suite"]
    return suites.find("adaptive") if is_adaptive else named


def _described(options: dict[str, Any], model: dict[str, Any], suite: Suite) -> ContestantSettings:
    is_model = model.get("model") and (model.get("base_url") or model.get("provider"))
    if not (is_model or options["agent"]):
        raise CommandError(
            "Give --model and --base-url (or --provider), --agent, --player or --resume."
        )
    chosen = model_options.checked({"prompt": suite.prompt} | model)
    named = {"name": (options["agent"] or chosen.model)[-80:], "prompt": chosen.prompt}
    agent = {"agent": options["agent"], "python": options["python"]}
    return ContestantSettings.model_validate(named | model | agent)


def _stored(options: dict[str, Any], model: dict[str, Any]) -> Player:
    if model or options["agent"]:
        raise CommandError("A stored model plays with its own settings. Give --player alone.")
    prepare()
    own = Player.objects.filter(kind=Kind.HOSTED, owner=None, retired=False)
    if (found := own.filter(key=name_key(options["player"])).first()) is None:
        known = ", ".join(own.values_list("name", flat=True)) or "none yet"
        raise CommandError(
            f"{options['player']!r:.120} is no model of this site's. Its models: {known}."
        )
    return found
