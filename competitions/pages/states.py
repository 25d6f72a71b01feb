"""The state that each of a competition's forms acts on, described for `stale_pages`."""

from competitions.models import Competition, Entry, Member, Phase, Team

State = dict[str, object]


def of_phases(competition: Competition, phase: Phase, following: Phase | None) -> State:
    """Describe how far the competition is, given its current phase and its next."""
    if competition.released_at:
        return {"the competition": "released"}
    state: State = {"the current phase": f"{phase} ({phase.get_state_display()})"}
    if following:
        state["the next phase"] = f"{following}{' (about to open)' * following.called}"
    return state


def of_competition(competition: Competition) -> State:
    return of_phases(competition, competition.current_phase(), competition.next_phase())


def of_rulings(phase: Phase) -> State:
    return {"the list of rulings": (phase.revision,)}


def of_notices(competition: Competition) -> State:
    latest = competition.acts.filter(is_notice=True).first()
    return {"the latest notice": f"\u201c{latest}\u201d" if latest else ""}


def of_team(team: Team) -> State:
    division = f", in {team.division}" if team.division else ""
    return {f"the team {team}": f"{team.get_state_display()}{division}"}


def of_key(team: Team) -> State:
    return {"the team's key": (team.key_hash,)}


def of_entry(entry: Entry) -> State:
    standing = "withdrawn" if entry.withdrawn_at else "in the competition"
    standing += ", playing past the minimum" * (entry.plays_on and not entry.withdrawn_at)
    return {f"the entry {entry}": "disqualified" if entry.disqualified else standing}


def of_nominees(team: Team) -> State:
    return {"the choice of entries for the final": sorted(team.nominees.items())}


def of_member(member: Member) -> State:
    return {str(member): "a member" if member.accepted else "invited"}
