"""A run's manifest, which holds all that decides the run, and repeating a run from one."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from agents.models import Kind, Player
from arena_games import catalog, text_files
from arena_games.prompts import Style
from matches.models import Match
from tournaments import deal_secrecy
from tournaments.config.profiles import Profile, Seed
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Fixture, Run, RunKind
from tournaments.playing.contestants import player_name, stored_models

MAX_BYTES = 200 * 2**20
_DUCKDB = b"DUCK"


class Scheduled(BaseModel):
    unit: str = Field(max_length=200)
    round: int = Field(ge=1, le=10**6)
    game: str
    seed: Seed
    lineup: list[str | None]
    opening_moves: int = Field(ge=0, le=1000)
    position: list[Annotated[str, Field(max_length=1000)]] | None = Field(None, max_length=1000)


class Setting(BaseModel):
    rated: bool | None = None
    engines: dict[str, str] | None = None
    deals_of: Seed | None = None
    hosted: dict[str, int] | None = None
    parent: Seed | None = None
    after: int | None = None
    digest: str | None = None


class Manifest(BaseModel):
    format: Literal[1] = 1
    arena_version: str
    kind: RunKind
    label: str
    profile: Profile
    setting: Setting
    prompts: dict[str, Style]
    model_versions: dict[str, list[str]]
    """The versions that providers reported. A Python agent's is a digest of its module."""
    rules_versions: dict[str, int]
    fixtures: list[Scheduled]


def of_run(run: Run) -> dict[str, Any]:
    """Return the run's manifest. Until the run has finished, it has no seed and no fixtures."""
    profile, calls = run.terms, run.calls.exclude(model_version="")
    hosted = {name: model.pk for name, model in stored_models(run).items()}
    reported = sorted(calls.values_list("player__name", "model_version").distinct())
    played = (
        Match.objects.filter(fixture__run=run).order_by("id").values_list("game", "rules_version")
    )
    players = [each for each in profile.cast if not (each.bot or each.remote)]
    manifest = Manifest(
        arena_version=run.setting["arena_version"],
        kind=RunKind(run.kind),
        label=run.label,
        profile=profile,
        setting=Setting.model_validate(run.setting | {"hosted": hosted or None}),
        prompts={each.name: each.style for each in players},
        model_versions={
            each.name: [its for name, its in reported if name == player_name(run, each.name)]
            for each in players
        },
        rules_versions=dict(played),
        fixtures=[Scheduled(**row) for row in run.fixtures.values(*Scheduled.model_fields)],
    ).model_dump(mode="json")
    if deal_secrecy.is_over(run):
        return manifest
    return manifest | {"profile": manifest["profile"] | {"seed": None}, "fixtures": None}


def read(path: Path) -> Manifest:
    """Read a manifest from a run's log, or from what `arena report --format json` wrote."""
    try:
        with path.open("rb") as file:
            is_log = _DUCKDB in file.read(12)
            file.seek(0)
            raw = b"" if is_log else file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise ValueError("it is over 200 MB")
        found = json.loads(_from_log(path) if is_log else text_files.decode(raw))
        found = found.get("manifest", found) if isinstance(found, dict) else found
        if isinstance(found, dict) and found.get("fixtures", ()) is None:
            raise RunRefusedError(
                f"{path} is of a run that had not finished, so it does not show the deals. "
                "Finish that run with --resume, and give the log that it then writes."
            )
        return Manifest.model_validate(found)
    except OSError as error:
        cause = str(error.strerror)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'it'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise RunRefusedError(
        f"No manifest can be read from {path} ({cause.rstrip('.')}). Give a run's log, or what "
        "`arena report RUN --format json` writes."
    )


def _from_log(path: Path) -> str:
    import duckdb  # It is slow to import.

    try:
        with duckdb.connect(path, read_only=True, config={"enable_external_access": False}) as log:
            return str((log.execute("SELECT manifest_json FROM manifest").fetchone() or [""])[0])
    except duckdb.Error as error:
        raise ValueError(str(error).splitlines()[0]) from None


def definition(manifest: Manifest) -> Definition:
    """Return the same run again, unless the same matches can no longer be played."""
    profile, setting = manifest.profile, manifest.setting.model_dump(exclude_none=True)
    for game, then in manifest.rules_versions.items():
        today = catalog.games().get(game)
        if not (today and today.oldest_comparable_version <= then <= today.rules_version):
            now = today.rules_version if today else "none"
            raise RunRefusedError(
                f"{game} was played under rules version {then}, and here it has {now}. "
                f"Use Arena {manifest.arena_version}."
            )
    names = {None, *(each.name for each in profile.cast)}
    for each in manifest.fixtures:
        known = each.game in profile.game_ids and names.issuperset(each.lineup)
        if not (known and len(each.lineup) in catalog.games()[each.game].sizes):
            raise RunRefusedError(f"The manifest's match {each.unit!r} does not fit its profile.")
    parents = Match.objects.filter(pk=setting.get("parent", 0), digest=setting.get("digest", ""))
    if manifest.kind == RunKind.FORK and not parents.exists():
        raise RunRefusedError("These are forks of a match that this data folder does not have.")
    kind = RunKind.RANK if manifest.kind == RunKind.LEAGUE else manifest.kind
    fixtures = [Fixture(**each.model_dump()) for each in manifest.fixtures]
    hosted = setting.pop("hosted", {})
    own = Player.objects.filter(kind=Kind.HOSTED, owner=None).in_bulk(hosted.values())
    # On another site the ids are those of other models, whose keys go to no other address.
    models = {name: own[model] for name, model in hosted.items() if model in own}
    scheduled = None if profile.suite.grows and not manifest.setting.deals_of else fixtures
    return Definition(kind, manifest.label, profile, setting, scheduled, models)


def differences(earlier: Manifest, run: Run) -> list[str]:
    """Describe the changes of version that may make a repeated run's results differ."""
    now = of_run(run)
    found = [
        f"{name} was {', '.join(then)}, and is now {', '.join(now['model_versions'][name])}."
        for name, then in earlier.model_versions.items()
        if then and now["model_versions"].get(name, then) not in (then, [])
    ]
    if earlier.arena_version != now["arena_version"]:
        found.append(f"Arena was {earlier.arena_version}, and is now {now['arena_version']}.")
    return found
