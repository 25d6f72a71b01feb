"""Writing amounts of money."""

import math


def exactly(usd: float) -> str:
    """Write an amount that somebody chose, such as a budget: $2.00, or $0.0025."""
    whole, _, fraction = f"{usd:,.10f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def at_least(usd: float) -> str:
    """Write an amount rounded up, so that a budget of the amount shown is enough.

    It is rounded to a cent, or to two figures if it is less than ten cents.
    """
    scale = 10 ** max(2, 1 - math.floor(math.log10(usd))) if usd > 0 else 1
    return exactly(math.ceil(round(usd * scale, 6)) / scale)
