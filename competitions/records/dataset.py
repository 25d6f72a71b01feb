"""A competition's data set: one zip file, made piece by piece as it is sent."""

import gzip
import hashlib
from collections.abc import Iterable, Iterator
from importlib import metadata

from django.db.models import Count
from django.template.loader import render_to_string
from django.utils import timezone

from arena_lib import zips
from arena_lib.zips import File
from competitions.models import Competition, Entry, Phase, PhaseState
from competitions.standings import refreshing
from competitions.standings.data_files import FOLDER
from matches.records import card_metadata, exports
from matches.records.selection import Selection


def name_of(competition: Competition) -> str:
    return f"{competition.slug}.zip"


def as_zip(competition: Competition) -> Iterator[bytes]:
    return zips.streamed(_files(competition), competition.released_at or timezone.now())


def _files(competition: Competition) -> Iterator[File]:
    phases = list(competition.phases.exclude(state=PhaseState.PENDING))
    for phase in phases:
        refreshing.refresh(phase)
    tables: list[card_metadata.Table] = []
    for name, chunks in _data_files(competition, phases):
        # `datasets` reads all the tables of one card in one format.
        yield name, _recording_checksum(name, chunks, tables) if name.endswith(".csv") else chunks
    # It comes last, since it holds the other files' checksums.
    yield "README.md", [_card(competition, phases, tables).encode()]


def _recording_checksum(
    file: str, chunks: Iterable[bytes], tables: list[card_metadata.Table]
) -> Iterator[bytes]:
    """Pass a table's bytes on, and then add it to `tables` if it had any rows."""
    digest, rows = hashlib.sha256(), -1  # The first line is the heading.
    for chunk in chunks:
        digest.update(chunk)
        rows += chunk.count(b"\n")
        yield chunk
    if rows > 0:
        name = file.rpartition(".")[0].replace("/", "-")
        tables.append(card_metadata.Table(name, file, digest.hexdigest()))


def _data_files(competition: Competition, phases: list[Phase]) -> Iterator[File]:
    yield "competition.json", [competition.definition.model_dump_json(indent=1).encode()]
    columns = {
        "player": "player__name",
        "kind": "player__kind",
        "team": "team__name",
        "division": "team__division",
        "team_state": "team__state",
        "disqualified": "disqualified",
        "withdrawn_at": "withdrawn_at",
    }
    entries = Entry.objects.of(competition).values_list(*columns.values())
    yield "entries.csv", [exports.as_csv([columns, *entries])]
    acts = competition.acts.order_by("id").values_list("at", "by", "what", "reason")
    yield "record.csv", [exports.as_csv([("at", "by", "what", "reason"), *acts])]
    for phase in phases:
        folder = f"phase-{phase.index + 1}"
        for number, track in enumerate(competition.definition.tracks, 1):
            if data := phase.standings.filter(track=track.name).values_list("data").first():
                yield f"{FOLDER}/{folder}-track-{number}.json", [gzip.decompress(data[0])]
        yield f"{folder}/results.csv", exports.results_csv(Selection(rated=True), phase.matches())
        yield f"{folder}/matches.jsonl", exports.transcripts_jsonl(Selection(), phase.matches())


def _card(competition: Competition, phases: list[Phase], tables: list[card_metadata.Table]) -> str:
    counts = [
        (phase, phase.matches().ended().values_list("game").annotate(Count("id")).order_by("game"))
        for phase in phases
    ]
    context = {
        "front_matter": card_metadata.front_matter(competition.slug, tables),
        "tables": tables,
        "competition": competition,
        "definition": competition.definition,
        "phases": counts,
        "entries": Entry.objects.of(competition).count(),
        "teams": competition.teams.filter(entries__isnull=False).distinct().count(),
        "file": name_of(competition),
        "version": metadata.version("arena-server"),
    }
    return render_to_string("competitions/card.md", context)
