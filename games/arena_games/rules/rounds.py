"""What the displays of games in rounds share."""

from collections.abc import Mapping, Sequence

from arena_games import display as d

MOST_ROUNDS_SHOWN = 5


def round_of(number: int, rounds: int) -> dict[str, object]:
    """Return the round for a display's `tracks`.

    The number is capped, since some games count one round past their last.
    """
    return {"Round": (min(number, rounds), rounds)}


def by_seat(values: Mapping[int, object] | Sequence[object]) -> dict[str, object]:
    return {f"Player {seat}": values[seat] for seat in range(len(values))}


def past_rounds(history: Sequence[Mapping[int, object]], seats: range) -> d.Part | None:
    """Return a table of what each seat chose in the latest rounds, newest first."""
    rows = [
        [number, *(chosen.get(seat, "") for seat in seats)]
        for number, chosen in enumerate(history, 1)
    ]
    head = ["Round", *(f"Player {seat}" for seat in seats)]
    return d.table(head, rows[::-1][:MOST_ROUNDS_SHOWN])


def own_choice(pending: Mapping[int, object], seat: int | None) -> d.Part | None:
    """Return a note of this seat's sealed choice, if any, which only that seat is shown."""
    chosen = None if seat is None else pending.get(seat)
    return None if chosen is None else d.note(f"Chosen: {chosen}. The others cannot see it yet.")
