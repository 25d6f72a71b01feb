"""Reading the standings files of a data set, as a zip file, unpacked, or one by itself."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from pydantic import ValidationError

from arena_games import text_files
from competitions.standings.contest import Contest
from leaderboard.files.saved_table import MAX_BYTES, BadFile

FOLDER = "standings"
MOST_FILES = 100
_NAME = re.compile(r"phase-(\d{1,2})-track-(\d{1,2})\.json")


def read(path: Path) -> Iterator[Contest]:
    """Yield the contest of each standings file, in the order of phases and tracks."""
    try:
        if path.is_dir():
            found = [*path.glob(f"{FOLDER}/*"), *path.glob(f"*/{FOLDER}/*"), *path.glob("*")]
            for name in _in_order([each.as_posix() for each in found]):
                with open(name, "rb") as file:
                    yield _contest(file, name)
        elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for name in _in_order(archive.namelist()):
                    with archive.open(name) as part:
                        yield _contest(part, name)
        else:
            with path.open("rb") as file:
                yield _contest(file, "this")
    except OSError as error:
        raise BadFile(error.strerror or str(error)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadFile(f"the zip file is damaged or cut short ({error})") from None


def _in_order(names: list[str]) -> list[str]:
    numbers = {
        name: [int(number) for number in found.groups()]
        for name in names
        if (found := _NAME.fullmatch(PurePosixPath(name).name))
    }
    if not 0 < len(numbers) <= MOST_FILES:
        raise BadFile(f"a data set has 1 to {MOST_FILES} files like {FOLDER}/phase-1-track-1.json")
    return sorted(numbers, key=numbers.__getitem__)


def _contest(file: IO[bytes], name: str) -> Contest:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise BadFile(f"{name} holds over {MAX_BYTES // 10**6} MB")
    try:
        return Contest.model_validate_json(text_files.decode(data))
    except text_files.NotTextError as error:
        raise BadFile(f"{name} is not a standings file ({error})") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise BadFile(f"{name} is not a standings file ({cause})") from None
