"""True and false claims that compare two entries of a table, and so are as sure as the table.

The tables are model-labelled. Only entries that are far apart are compared, so no claim rests on a
figure that sources give differently.
"""

from itertools import permutations
from typing import NamedTuple

from arena_games.textarena_compat import random


class Table(NamedTuple):
    claim: str
    """The format of a claim, which is true when the first entry's figure is the larger."""
    entries: str
    least_gap: float
    most_gap: float
    """The widest gap between two entries that are compared. A wider one would be too easy."""
    by_ratio: bool = False

    def pairs(self) -> list[tuple[str, str]]:
        """Return the pairs of entries whose gap is in range, each with the larger first."""
        named = (entry.rpartition(" ") for entry in self.entries.split(", "))
        figures = {name: float(figure) for name, _, figure in named}
        return [
            (one, other)
            for (one, high), (other, low) in permutations(figures.items(), 2)
            if self.least_gap <= (high / low if self.by_ratio else high - low) <= self.most_gap
        ]


TABLES = [
    Table(
        "{} has a higher atomic number than {}.",
        "Titanium 22, Chromium 24, Iron 26, Cobalt 27, Nickel 28, Copper 29, Zinc 30, Arsenic 33, "
        "Bromine 35, Krypton 36, Zirconium 40, Silver 47, Cadmium 48, Tin 50, Iodine 53, Xenon 54, "
        "Barium 56, Tungsten 74, Platinum 78, Gold 79, Lead 82, Radon 86, Radium 88, Uranium 92",
        1,
        12,
    ),
    Table(
        "{} has a larger area than {}.",  # In thousands of square kilometres.
        "Argentina 2780, Algeria 2382, Mexico 1964, Iran 1648, Mongolia 1564, Peru 1285, "
        "Ethiopia 1104, Egypt 1002, Nigeria 924, Turkey 784, Chile 756, Madagascar 587, Kenya 580, "
        "Thailand 513, Spain 506, Sweden 450, Japan 378, Germany 357, Poland 313, Italy 302, "
        "New Zealand 268, Ghana 239, Uruguay 176, Nepal 147, Greece 132, Cuba 110, Iceland 103, "
        "Portugal 92, Austria 84, Ireland 70, Sri Lanka 66, Switzerland 41",
        1.15,
        1.8,
        by_ratio=True,
    ),
    Table(
        "{} lies further north than {}.",
        "Oslo 59.9, Edinburgh 56.0, Moscow 55.8, Dublin 53.3, Berlin 52.5, London 51.5, "
        "Calgary 51.0, Kyiv 50.5, Paris 48.9, Seattle 47.6, Montreal 45.5, Venice 45.4, "
        "Toronto 43.7, Rome 41.9, Istanbul 41.0, New York 40.7, Madrid 40.4, Beijing 39.9, "
        "Lisbon 38.7, Athens 38.0, Seoul 37.6, Algiers 36.8, Tokyo 35.7, Los Angeles 34.1, "
        "Shanghai 31.2, Cairo 30.0, Delhi 28.6, Miami 25.8, Havana 23.1, Mumbai 19.1",
        1,
        6,
    ),
    Table(
        "{} was born later than {}.",
        "Leonardo da Vinci 1452, Copernicus 1473, Michelangelo 1475, Martin Luther 1483, "
        "Galileo 1564, Descartes 1596, Rembrandt 1606, Isaac Newton 1643, Voltaire 1694, "
        "Benjamin Franklin 1706, Immanuel Kant 1724, Goethe 1749, Mozart 1756, Napoleon 1769, "
        "Jane Austen 1775, Michael Faraday 1791, Charles Darwin 1809, Ada Lovelace 1815, "
        "Karl Marx 1818, Leo Tolstoy 1828, Claude Monet 1840, Thomas Edison 1847, "
        "Sigmund Freud 1856, Marie Curie 1867, Albert Einstein 1879, Charlie Chaplin 1889, "
        "Frida Kahlo 1907, Alan Turing 1912, Nelson Mandela 1918",
        3,
        35,
    ),
]


def dealt() -> tuple[str, str]:
    """Return a true claim and a false one, from different tables."""
    one, other = random.sample(TABLES, 2)
    true, reversed_pair = random.choice(one.pairs()), random.choice(other.pairs())[::-1]
    return one.claim.format(*true), other.claim.format(*reversed_pair)
