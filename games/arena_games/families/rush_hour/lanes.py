"""The cars as numbers, for searching. The red car comes first."""

from collections.abc import Iterator, Sequence
from typing import Any

Lanes = tuple[tuple[int, ...], ...]
"""For each car and each place along its lane, a bit for each cell that it covers there."""
Places = tuple[int, ...]
"""How far along its lane each car is."""

_SIZE = 6


def lanes_of(cars: Sequence[Any]) -> Lanes:
    return tuple(
        tuple(
            sum(
                1 << (car.row * _SIZE + cell if car.horizontal else cell * _SIZE + car.col)
                for cell in range(place, place + car.length)
            )
            for place in range(_SIZE - car.length + 1)
        )
        for car in cars
    )


def places_of(cars: Sequence[Any]) -> Places:
    return tuple(car.col if car.horizontal else car.row for car in cars)


def slides(lanes: Lanes, places: Places) -> Iterator[tuple[int, str, Places]]:
    """Yield each possible move as the car's index, its sign, and the places after it."""
    taken = sum(lanes[index][place] for index, place in enumerate(places))
    for index, place in enumerate(places):
        others = taken - lanes[index][place]
        for sign, to in (("+", place + 1), ("-", place - 1)):
            if 0 <= to < len(lanes[index]) and not lanes[index][to] & others:
                yield index, sign, (*places[:index], to, *places[index + 1 :])
