"""Playing a random match by our rules and by OpenSpiel's at once, for docs/openspiel.md.

Each comparison takes our match and a random generator, asserts that the two agree at every move,
and returns how many results it has compared.
"""


def numbered(state, player=None):
    """Return OpenSpiel's legal actions by their names."""
    player = state.current_player() if player is None else player
    return {state.action_to_string(player, each): each for each in state.legal_actions(player)}


def play(table, move):
    step = table.play(move)
    assert not step.invalid, (move, step.why_invalid)
    return step


def signs(returns):
    """Return who won a two-player game in which the higher return wins."""
    lead = (returns[0] > returns[1]) - (returns[0] < returns[1])
    return [lead, -lead]
