"""Telling players what went wrong when a judge gave no usable answer, and what followed."""

from matches.models import Match


def of_verdict(match: Match, move_number: int) -> list[str]:
    """Return sentences on the failed votes of that move. They quote nobody, so hold no secret."""
    votes = list(match.votes.filter(move_number=move_number).defer("reason"))
    told = []
    for vote in votes:
        if vote.fault and vote.answer:
            told.append(f"{vote.judge}: {vote.fault} So its vote went to Player {vote.answer}.")
        elif vote.fault:
            told.append(f"{vote.judge}: {vote.fault} Its vote was not counted.")
    if told and not any(vote.answer for vote in votes):
        result = "the answer is “unknown”" if len(match.turns) == 1 else "the match is a draw"
        told.append(f"With no vote to count, {result}.")
    return list(dict.fromkeys(told))
