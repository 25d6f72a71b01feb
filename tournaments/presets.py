"""The definitions of the usual runs. Leagues and forks have modules of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.models import Kind, Player
from agents.names import name_key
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
    suite = Suite.model_validate(named.model_dump() | dict(changes))
    own = settings_of(contestant) if isinstance(contestant, Player) else contestant
    if name_key(own.name) in (name_key(each.name) for each in suite.opponents):
        own = own.model_copy(update={"name": f"{own.name[-68:]} (evaluated)"})
    of_the_suite = {
        "own games": set(suite.games) != set(named.games),
        f"size {suite.size}": suite.size != named.size,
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
        suite.profile(own.model_dump(), concurrency),
        {"rated": suite.is_rated},
        suite=suite.name if suite.name in suites.NAMES and not any(of_the_suite.values()) else "",
    )
    return _with_models(
        definition, {own.name: contestant} if isinstance(contestant, Player) else {}
    )


def comparison(
    entries: Sequence[tuple[Player, Mapping[str, Any]]],
    bots: Sequence[str],
    terms: Mapping[str, Any],
) -> Definition:
    """Return a `rank` among stored models and bots. `terms` are further keys of its profile.

    Each model comes with the settings that differ from its own, such as a name and a prompt.
    """
    given = [settings_of(model).model_dump() | dict(changes) for model, changes in entries]
    for number, each in enumerate(given):  # Long names may agree as far as they are kept.
        if any(name_key(each["name"]) == name_key(other["name"]) for other in given[:number]):
            each["name"] = f"{each['name'][: MAX_NAME_LENGTH - 5]} ({number + 1})"
    listed = [*given, *({"name": f"{policy} bot", "bot": policy} for policy in bots)]
    profile = Profile.model_validate({**terms, "profiles": listed})
    label = " against ".join(profile.names) if len(listed) == 2 else ", ".join(profile.names)
    models = dict(zip(profile.names, (model for model, _ in entries), strict=False))
    return _with_models(Definition(RunKind.RANK, label, profile), models)


def _with_models(definition: Definition, models: Mapping[str, Player]) -> Definition:
    """Name the stored models. A researcher's program could remember a deal, so it meets each once.

    A remote model also makes all its own moves, since no bot can open for a connected seat.
    """
    terms: dict[str, Any] = {}
    if not all(model.is_operators for model in models.values()):
        terms["deals"] = "auto"
    if any(model.kind == Kind.REMOTE for model in models.values()):
        terms["openings"] = False
    return replace(definition, profile=definition.profile.model_copy(update=terms), models=models)
