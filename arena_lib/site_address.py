"""Where the site is, for links that are written outside a request, as by a command."""

from pathlib import Path

from django.conf import settings

_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def remember(host: str, port: int) -> None:
    """Note in the data folder where `arena serve` listens."""
    host = _ANY_ADDRESS.get(host, host)
    _file().write_text(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")


def known() -> str:
    """Return the public URL, or where this data folder was last served, or else nothing."""
    if settings.ARENA_PUBLIC_URL or not _file().exists():
        return str(settings.ARENA_PUBLIC_URL)
    return _file().read_text()


def _file() -> Path:
    return Path(settings.ARENA_DATA_DIR) / "served-at"
