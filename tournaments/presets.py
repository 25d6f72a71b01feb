"""The definitions of the usual runs. Leagues and forks have modules of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.models import Kind, Player
from agents.names import name_key
from arena_games import bots, catalog, engines
from arena_games.bots import ratings
from tournaments.config import profiles, suites
from tournaments.config.profiles import MAX_NAME_LENGTH, ContestantSettings, Profile
from tournaments.config.suites import Suite
from tournaments.definitions import Definition
from tournaments.models import RunKind
from tournaments.playing.contestants import settings_of


def smoke() -> Definition:
    mocks = [{"name": f"mock-{bot}", "bot": bot} for bot in ("random", "reference")]
    terms = {"turns": 10, "scenarios": ["balanced"], "profiles": mocks}
    terms["seed"] = 0  # Nobody is measured, and a check should give the same table each time.
    return Definition(RunKind.SMOKE, "smoke", Profile.model_validate(terms))


def from_file(kind: RunKind, path: Path) -> Definition:
    return Definition(kind, path.stem, profiles.load(path))


def evaluation(
    named: Suite,
    contestant: ContestantSettings | Player,
    *,
    concurrency: int,
    changes: Mapping[str, Any] = {},
    notes: Sequence[str] = (),
) -> Definition:
    """Return the evaluation of one contestant, which may be a stored model.

    `changes` replace the suite's `games`, `size` or `precision`, and the label then says so.
    `notes` go into the label too.
    """
    suite = changed_suite(named, changes)
    own = settings_of(contestant) if isinstance(contestant, Player) else contestant
    if name_key(own.name) in (*bots.LEVELS, *(name_key(each.name) for each in suite.opponents)):
        own = own.model_copy(update={"name": f"{own.name[-68:]} (evaluated)"})
    profile = suite.profile(own.model_dump(), concurrency)
    lacked = [catalog.game_title(game) for game in suite.games if game not in profile.games]
    is_resized = "size" in changes and (suite.size, {}) != (named.size, named.deals_a_round)
    of_the_suite = {
        "own games": set(suite.games) != set(named.games),
        f"without {', '.join(lacked)}": bool(lacked),
        f"size {suite.size}": is_resized,
        f"precision {suite.precision or 0:g}": suite.precision != named.precision,
    }
    of_the_prompt = {
        f"{own.prompt} prompt": own.prompt != suite.prompt and not own.remote,
        "no legal moves": not own.legal_moves,
        f"{own.answer_format} answers": own.answer_format != "text",
        "own template": bool(own.template),
    }
    made = [what for what, is_so in (of_the_suite | of_the_prompt).items() if is_so]
    changed = ", ".join([*notes, *made])
    definition = Definition(
        RunKind.EVALUATE,
        f"{suite.name} ({changed})" if changed else suite.name,
        profile,
        {"rated": suite.is_rated, **_about_the_engines(suite)},
        suite=suite.name if suite.name in suites.NAMES and not any(of_the_suite.values()) else "",
    )
    return _with_models(
        definition, {own.name: contestant} if isinstance(contestant, Player) else {}
    )


def changed_suite(named: Suite, changes: Mapping[str, Any]) -> Suite:
    """Return the suite with these keys replaced. A size is then the deals of every game."""
    suite = Suite.model_validate(named.model_dump() | dict(changes))
    kept = {} if "size" in changes else suite.deals_a_round
    others = {game for game in named.games if game not in suite.games}
    deals = {game: count for game, count in kept.items() if game not in others}
    known = tuple(game for game in suite.known_games if game not in others)
    return suite.model_copy(update={"deals_a_round": deals, "known_games": known})


def _about_the_engines(suite: Suite) -> dict[str, Any]:
    """Return the versions of the programs that play and grade, and what is amiss with them."""
    versions, notes = {}, []
    for game in catalog.resolve(suite.games):
        if (engine := engines.engine_of(game)) and not engine.is_installed():
            notes.append(bots.why_levels_are_off(game) or f"{game.title} needs {engine.needs}.")
        elif engine and (version := engine.version()):
            versions[game.id], rated_on = version, ratings.measured(game.id).get("engine", version)
            if version != rated_on and suite.kind == "every-level":
                notes.append(
                    f"The higher levels of {game.title} were rated on {rated_on}, and are played "
                    f"by {version}, so they may be stronger or weaker than their ratings."
                )
    return {"engines": versions, "engine_notes": notes}


def comparison(
    entries: Sequence[tuple[Player, Mapping[str, Any]]],
    policies: Sequence[str],
    terms: Mapping[str, Any],
) -> Definition:
    """Return a `rank` among stored models and bots. `terms` are further keys of its profile.

    Each model comes with the settings that differ from its own, such as a name and a prompt.
    """
    given = [settings_of(model).model_dump() | dict(changes) for model, changes in entries]
    for number, each in enumerate(given):  # Long names may agree as far as they are kept.
        if any(name_key(each["name"]) == name_key(other["name"]) for other in given[:number]):
            each["name"] = f"{each['name'][: MAX_NAME_LENGTH - 5]} ({number + 1})"
    listed = [*given, *({"name": f"{policy} bot", "bot": policy} for policy in policies)]
    profile = Profile.model_validate({**terms, "profiles": listed})
    label = " against ".join(profile.names) if len(listed) == 2 else ", ".join(profile.names)
    models = dict(zip(profile.names, (model for model, _ in entries), strict=False))
    return _with_models(Definition(RunKind.RANK, label, profile), models)


def _with_models(definition: Definition, models: Mapping[str, Player]) -> Definition:
    """Return the definition with these stored models, and with the settings that they require.

    A researcher's program could remember a deal, so it meets each once. A remote model also makes
    all its own moves, since no bot can open for a connected seat.
    """
    terms: dict[str, Any] = {}
    if not all(model.is_operators for model in models.values()):
        terms["deals"] = "auto"
    if any(model.kind == Kind.REMOTE for model in models.values()):
        terms["openings"] = False
    return replace(definition, profile=definition.profile.model_copy(update=terms), models=models)
