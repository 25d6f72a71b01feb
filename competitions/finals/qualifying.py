"""Telling a team why an entry has no place in a final."""

from arena_games import catalog
from competitions.config.definition import Track
from competitions.models import Entry, Phase
from competitions.standings import refreshing


def why_left_out(entry: Entry, final: Phase) -> list[str]:
    """Return the reason for each track that the entry tried for and has no place in."""
    last = final.competition.phases.get(index=final.index - 1)
    tracks = final.competition.definition.tracks
    placed = set(entry.appointments.filter(phase=final).values_list("track", flat=True))
    played = last.ratings().filter(player=entry.player_id).values_list("game", flat=True)
    wanted = {*entry.games, *played}
    tried = [track for track in tracks if wanted.intersection(track.games)]
    if not (tried or placed):
        return [f"It played no match in {last}."]
    return [
        f"{track.name}: " * (len(tracks) > 1) + _reason(entry, track, last, final)
        for track in tried
        if track.name not in placed
    ]


def _reason(entry: Entry, track: Track, last: Phase, final: Phase) -> str:
    rows = refreshing.rows_of(last, track)
    row = next((row for row in rows if row.player == entry.player_id), None)
    if row is None:
        return f"It played no match in {last}."
    if row.rank is None:
        short = ", and ".join(
            f"{count} of {catalog.game_title(game)}"
            for game, count in row.by_game.items()
            if count < track.min_matches
        )
        needed = f"{track.min_matches} match{'es' * (track.min_matches != 1)}"
        return f"It needed {needed} of each game in {last}, and had {short}."
    drawn = final.appointments.filter(track=track.name)
    finalists = Entry.objects.filter(appointments__in=drawn.filter(division=row.division))
    if teammate := finalists.filter(team=entry.team_id).first():
        return f"A team has one entry in a final, and its place went to {teammate}."
    if not finalists.exists():
        return "Too few teams qualified for a final to be played."
    if row.rank > final.plan.top:
        return f"It took place {row.rank} in {last}, and the best {final.plan.top} teams went on."
    return f"It was not among the best {final.plan.top} that could play when {final} opened."
