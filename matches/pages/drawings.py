"""A stored view as HTML, by its game's drawing: for a seat, a spectator or a replay."""

import logging
import pkgutil
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag

from arena_games import catalog
from arena_games.drawings import Download, Drawing, Narrator, Viewer
from arena_games.game import folder_of
from arena_games.steps import View
from matches.pages import displays, speech_boxes

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Loaded:
    drawing: Drawing
    template: Any


def render(game_id: str, rules_version: int, view: View, viewer: Viewer, turn: int | None) -> str:
    """Return a view as HTML, or "" for a game that is played from its text.

    The controls work only if `turn` is given.
    """
    try:
        if "display" in view:
            return displays.render(view, viewer, turn)
        if (loaded := _of_game(game_id)) is None:
            return ""
        drawing = loaded.drawing
        if rules_version not in drawing.rules_versions or drawing.needs not in view:
            return ""
        context = {"view": view, "viewer": viewer, "seat": viewer.seat, "turn": turn}
        context["speech"] = speech_boxes.on_turn(view) if turn else None
        if drawing.arrange:
            context |= drawing.arrange(view, viewer)
        return str(loaded.template.render(context))
    except Exception:  # A plug-in's mistake must not cost a person the match.
        logger.exception("The drawing of %s failed, so the position is shown as text.", game_id)
        return ""


def reply_of(game_id: str, view: View, fields: Mapping[str, Any]) -> tuple[object, bool]:
    """Return the reply that a seat's page sent, and whether its speech is to be read literally.

    Raises `speech_boxes.TooLongError` if the game would not take all of that speech.
    """
    if "action" in fields:
        return fields["action"], False
    speech_boxes.check(view, str(fields.get("speech", "")))
    return compose(game_id, view, fields), view.get("talk", "none") != "none"


def compose(game_id: str, view: View, fields: Mapping[str, Any]) -> str | None:
    """Return the reply that a drawing's form stands for, where one button cannot hold it."""
    texts = {name: value for name, value in fields.items() if isinstance(value, str)}
    if "display" in view:
        return displays.compose(view, texts)
    loaded = _of_game(game_id)
    return loaded.drawing.compose(texts) if loaded and loaded.drawing.compose else None


def download_of(game_id: str) -> Download | None:
    loaded = _of_game(game_id)
    return loaded.drawing.download if loaded else None


def new_narrator(game_id: str) -> Narrator:
    loaded = _of_game(game_id)
    return loaded.drawing.narrator() if loaded else Narrator()


def _version(request: HttpRequest) -> str:
    return str(zlib.crc32(_styles().encode()))


@cache_control(max_age=60)
@etag(_version)
def stylesheet(request: HttpRequest) -> HttpResponse:
    """Serve the styles of all games' drawings as one stylesheet."""
    return HttpResponse(_styles(), "text/css; charset=utf-8")


@cache
def _styles() -> str:
    names = dict.fromkeys(game.drawing for game in catalog.games().values() if _of_game(game.id))
    files = (folder_of(name) / "drawing.css" for name in names)
    return "\n".join(file.read_text("utf-8") for file in files if file.exists())


def _of_game(game_id: str) -> _Loaded | None:
    game = catalog.games().get(game_id)
    return _load(game.drawing) if game and game.drawing else None


@cache
def _load(name: str) -> _Loaded | None:
    try:
        source = (folder_of(name) / "drawing.html").read_text("utf-8")
        return _Loaded(pkgutil.resolve_name(name), engines["django"].from_string(source))
    except Exception:
        logger.exception("The drawing %s cannot be loaded, so its game is shown as text.", name)
        return None
