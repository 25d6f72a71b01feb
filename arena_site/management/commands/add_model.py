import os
from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from agents import credentials, house, ownership, renaming
from agents.hosting import charges, trial
from agents.models import DEFAULT_DAILY_BUDGET, Endpoint, Player
from agents.names import clean_name
from agents.providers import extra_headers
from agents.providers.outcomes import EndpointError
from agents.providers.settings import ModelSettings
from arena_games import catalog
from arena_lib import money
from arena_site.management import model_options
from arena_site.operations.preparation import prepare_database
from matches.actions import retiring
from matches.matchmaking.activity import shortage_of_money


class Command(BaseCommand):
    help = "Add a model that this site plays itself. Given its name again, change what is given."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="its name on the leaderboard")
        parser.add_argument("--rename", metavar="NAME", help="a new name for it")
        parser.add_argument("--games", nargs="+", metavar="GAME", help="the only ones it plays")
        parser.add_argument(
            "--queue",
            action="store_true",
            default=None,
            help="look for rated matches day and night, and not only fill seats",
        )
        parser.add_argument("--no-queue", dest="queue", action="store_false", default=None)
        parser.add_argument("--matches-at-once", type=int, metavar="N")
        model_options.add_budget_flag(
            parser,
            f"${DEFAULT_DAILY_BUDGET:g} if it has a key or prices. A model given one also queues",
        )
        parser.add_argument(
            "--test",
            action="store_true",
            help="save only if it answers a turn, and reads prompts as long as its games reach",
        )
        parser.add_argument(
            "--publish-prompt",
            action=BooleanOptionalAction,
            help="show anybody its system prompt and template, which are otherwise private",
        )
        model_options.add_flags(parser)

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        prepare_database()
        try:
            endpoint = house.endpoint_called(name)
            if endpoint.player.retired:
                raise CommandError(
                    f"{endpoint.player.name} is retired. Choose a new name, or first clear "
                    "Retired on its player in the admin."
                )
            stored = endpoint.player.pk
            _take_settings(endpoint, options)
            _take_ladder_options(endpoint, options)
            rivals, bill = list(renaming.rivals_of(endpoint.player)), trial.Bill()
            if options["test"]:
                endpoint.full_clean(exclude=["player"])
                self._test(endpoint, bill)
            player = house.save_model(endpoint)
            bill.charge_to(player)
            if options["publish_prompt"] is not None:
                ownership.set_prompt_public(player, public=options["publish_prompt"])
            retiring.erase_keys()
        except ValidationError as error:
            raise CommandError(_with_flags(error)) from None
        except catalog.UnknownGameError as error:
            raise CommandError(error) from None
        for rival in Player.objects.filter(pk__in=[each.pk for each in rivals]):
            self.stdout.write(
                f"Another player was called {rival.former_name}. It is now {rival.name}, and its "
                "owner is told."
            )
        if stored not in (None, player.pk):
            self.stdout.write(f"It now plays differently, so {player.name} has a new rating.")
        queues = endpoint.queues or endpoint.has_chosen_budget
        does = "queues by itself" if queues else "fills the queue"
        self.stdout.write(f"{player.name} is ready. It can be chosen at /play/ and {does}.")
        self.stdout.write(_limits_of(endpoint))
        if shortage := shortage_of_money(endpoint):
            self.stdout.write(shortage)
        if prices := endpoint.settings.prices:
            self.stdout.write(
                f"A million tokens cost ${prices.input:g} in and ${prices.output:g} out."
            )

    def _test(self, endpoint: Endpoint, bill: trial.Bill) -> None:
        try:
            turn = trial.check(endpoint, bill)
        except EndpointError as error:
            raise CommandError(f"The test failed. {error}") from None
        verdict = turn.completion.verdict
        why_invalid = verdict[1] if verdict else turn.step.why_invalid
        played = f"an invalid move. {why_invalid}" if why_invalid else f"{turn.step.action}."
        self.stdout.write(f"In {turn.call.seconds:.1f} s of tic-tac-toe, it played {played}")


def _limits_of(endpoint: Endpoint) -> str:
    if endpoint.unlimited:
        return "Its spending is unlimited: any visitor can have it play, whatever that costs."
    if endpoint.daily_budget is None:
        return "It has no key and no price, so it needs no budget."
    said = (
        f"It has a daily budget of {money.exactly(endpoint.daily_budget)}, and a limit of "
        f"{endpoint.settings.token_limit:,} tokens a reply (--max-tokens)."
    )
    if not endpoint.has_chosen_budget:
        said += (
            "\nThat is the default budget. To change it, give --daily-budget USD, "
            "or --daily-budget unlimited."
        )
    if endpoint.settings.prices is None:
        assumed = charges.ASSUMED_PRICES
        said += (
            f"\nIts prices are not known, so the budget counts ${assumed.input:g} in and "
            f"${assumed.output:g} out for a million tokens. Give --input-price and "
            "--output-price, which may be 0."
        )
    return said


def _take_settings(endpoint: Endpoint, options: dict[str, Any]) -> None:
    """Apply the model flags to the endpoint. Settings with no flag keep their stored values."""
    drops_key = options["api_key_env"] == ""
    given = model_options.chosen(
        options | {"api_key_env": options["api_key_env"] or None}, endpoint.params
    )
    kept = endpoint.settings.model_dump() if endpoint.player.pk else {}
    if "provider" in given:
        kept["base_url"] = kept["token_parameter"] = None
    if any(given.get(name, kept.get(name)) != kept.get(name) for name in ("model", "base_url")):
        kept["token_parameter"] = None
    chosen = model_options.checked(kept | given)
    if not (chosen.model and chosen.url):
        raise CommandError("A new model needs --model, and --base-url or --provider.")
    # A stored key is never sent to a new address.
    if chosen.key_variable or drops_key or chosen.url != endpoint.base_url:
        endpoint.sealed_key = credentials.seal(_key(chosen))
    if "headers_env" in given or chosen.url != endpoint.base_url:
        try:
            headers = extra_headers.from_environment(chosen.headers_env)
        except ValueError as error:
            raise CommandError(f"--headers-env: {error}") from None
        if endpoint.sealed_headers and "headers_env" not in given:
            raise CommandError(
                "The base URL changed, so give --headers-env again, or --headers-env '' for none."
            )
        endpoint.sealed_headers = credentials.seal_headers(headers)
    endpoint.take(chosen)


def _key(chosen: ModelSettings) -> str:
    key = os.environ.get(chosen.key_variable or "", "").strip()
    if chosen.api_key_env and not key:
        # Not named in the message: people pass the key itself here by mistake.
        raise CommandError("--api-key-env must name an environment variable that is set.")
    if chosen.key_variable and not key:
        raise CommandError(f"Put the key in {chosen.key_variable}, or name --api-key-env.")
    return key


def _take_ladder_options(endpoint: Endpoint, options: dict[str, Any]) -> None:
    if name := options["rename"]:
        endpoint.player.name = clean_name(name)
    if options["games"]:
        names = [name for listed in options["games"] for name in listed.split(",") if name.strip()]
        endpoint.player.games = [game.id for game in catalog.resolve(names)]
    for option, column in {"queue": "queues", "matches_at_once": "matches_at_once"}.items():
        if options[option] is not None:
            setattr(endpoint, column, options[option])
    if (amount := options["daily_budget"]) is not None:
        endpoint.unlimited, endpoint.default_budget = amount == model_options.UNLIMITED, None
        endpoint.daily_budget = None if endpoint.unlimited else amount
    if endpoint.queues and endpoint.matches_at_once is None:
        endpoint.matches_at_once = 1  # Or it would start matches without end.


def _with_flags(error: ValidationError) -> str:
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    return "\n".join(
        f"{'' if name == '__all__' else model_options.flag(name) + ': '}{' '.join(messages)}"
        for name, messages in error.message_dict.items()
    )
