"""What an endpoint's base URL may look like, in a form or in a profile."""

from urllib.parse import urlsplit


def fault_in(url: str, key_advice: str) -> str:
    """Return what is wrong with a URL, worded to follow "The base URL", or "" if it is valid."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        return "must look like https://host/v1."
    if "@" in parts.netloc or parts.query or parts.fragment:
        return f"cannot hold a password or a query. {key_advice}"
    return ""
