"""Taking a deleted account's models out of the runs that they played in. The results stay."""

import re
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from agents import erasing
from agents.models import Kind, Player
from matches.records import sent_prompts
from tournaments.analysis import reports
from tournaments.models import Contestant, Fixture, Run, RunKind
from tournaments.playing import contestants

_CAST = ("profiles", "fillers", "judges")


@transaction.atomic
def erase_models(run: Run, names: Mapping[int, str]) -> None:
    """Rename these stored models' contestants, and erase their settings and private prompts.

    `names` has each model's neutral name, by its id.
    """
    run.lock()
    renamed: dict[str, str] = {}
    for contestant in run.contestants.filter(model__in=names).select_related("player"):
        name = names[contestant.model_id or 0]
        if name in renamed.values():  # One model can take part with several prompts.
            name = f"{name} ({len(renamed) + 1})"
        renamed[contestant.name] = name
        _erase_contestant(run, contestant, name)
    run.profile |= {
        part: [_erased(each, renamed) for each in run.profile[part]]
        for part in _CAST
        if part in run.profile
    }
    if run.kind == RunKind.RANK:
        names_in_label = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))
        listed = rf"(?:^|(?<=, )|(?<= against ))(?:{names_in_label})(?=$|, | against )"
        is_whole = len(run.label) < 100  # Or else it may end with a part of a name.
        label = re.sub(listed, lambda name: renamed[name[0]], run.label)
        run.label = label[:100] if is_whole else "Comparison"
    _rename_in_fixtures(run, renamed)
    found = _report(run)
    run.problems, run.report = {}, found | {"stopped_early": _stopped_early(run), "problems": []}
    run.save(update_fields=["profile", "label", "problems", "report"])
    _erase_events(run, renamed, found)


def _erase_contestant(run: Run, contestant: Contestant, name: str) -> None:
    own_players = Player.objects.versions_of(contestant.player).filter(kind=Kind.VARIANT)
    for nth, player in enumerate(own_players.order_by("pk"), 1):  # A team has one for each seat.
        if not player.prompt_is_public:
            sent_prompts.erase(player)
        erasing.erase_player(player, contestants.player_name(run, name) + f" #{nth}" * (nth > 1))
    contestant.name = name
    contestant.save(update_fields=["name"])


def _erased(settings: dict[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    if (name := renamed.get(settings["name"])) is None:
        return settings
    if settings.get("remote"):
        return settings | {"name": name}
    written: dict[str, Any] = {"system_prompt": None, "template": None, "params": {}}
    return settings | written | {"name": name, "model": name, "base_url": erasing.ERASED_URL}


def _rename_in_fixtures(run: Run, renamed: Mapping[str, str]) -> None:
    fixtures = list(run.fixtures.only("run", "lineup"))
    for fixture in fixtures:
        fixture.lineup = [renamed.get(name, name) for name in fixture.lineup]
    Fixture.objects.bulk_update(fixtures, ["lineup"], batch_size=500)


def _stopped_early(run: Run) -> bool:
    return bool(run.report.get("stopped_early"))


def _report(run: Run) -> dict[str, Any]:
    """Recompute the run's report, since the old names appear throughout the stored one."""
    try:
        return reports.report(run, run.terms, stopped_early=_stopped_early(run), live=run.is_live)
    except ValidationError:  # One of its games has been removed.
        return {}


def _erase_events(run: Run, renamed: Mapping[str, str], report: dict[str, Any]) -> None:
    for event in run.events.filter(kind="failure", agent_id__in=renamed):
        event.payload = {"match_id": event.payload.get("match_id")}
        event.save(update_fields=["payload"])
    for event in run.events.filter(kind="start"):
        event.payload["variants"] = [renamed.get(name, name) for name in event.payload["variants"]]
        event.save(update_fields=["payload"])
    run.events.filter(kind="ratings").update(payload=report)
    for old, new in renamed.items():
        run.events.filter(agent_id=old).update(agent_id=new)
