"""Turning the reasons for which a run is refused into one error that a page can show."""

from collections.abc import Iterator
from contextlib import contextmanager

import pydantic
from django.core.exceptions import ValidationError

from arena_lib import mistakes
from arena_lib.stale_pages import StalePageError
from tournaments.config.profiles import ProfileError
from tournaments.definitions import RunRefusedError
from tournaments.pages.wording import with_game_titles


@contextmanager
def as_form_errors() -> Iterator[None]:
    try:
        yield
    except (RunRefusedError, ProfileError, StalePageError) as error:
        raise ValidationError(with_game_titles(str(error))) from None
    except pydantic.ValidationError as error:
        raise ValidationError(with_game_titles(mistakes.describe(error.errors()[0]))) from None
