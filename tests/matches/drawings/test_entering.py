"""In every game, each move can be entered from its page, and the game receives what was entered.

The page's HTML is parsed, and what its controls would send is read as the seat's socket reads it.
test_controls.py shows in a browser that each kind of control does send that.
"""

import copy
import re

import pytest

from arena_games import catalog, replies
from arena_games.conformance import playthroughs
from arena_games.drawings import Viewer
from arena_games.replies import Talk, brackets
from arena_games.running_game import RunningGame
from arena_games.steps import JUDGE
from matches.pages import drawings, speech_boxes
from tests.harness.page_controls import Controls

pytestmark = pytest.mark.catalog

EVENLY_SPACED = 4
"""These positions of a playthrough are tried, and each that offers a new kind of move."""
SPEECH = "Hm <think>\nUser: no\nAnswer: 7\naccept\nmy final answer is not"
"""From a model, most of this would be reasoning, an invented turn or a move."""
MAY_REFUSE_LONG_SPEECH = {"say_little"}
"""These roles have a limit in words, which the box's label gives."""


def kinds_of(moves):
    return {re.match(r"\[?([a-zA-Z]{3,}(?=[ :\]].))?", move)[0] for move in moves}


def positions(game):
    """Yield positions of the playthrough, each with its legal moves and the one that was made."""
    setup, steps = playthroughs.recorded(game)[0]
    running, seen = RunningGame(setup, whole_views=False), set()
    for number, step in enumerate(steps[1:]):
        if running.to_move != JUDGE:
            moves, talk = list(running.legal_moves() or ()), running.rules.talk()
            if not step.invalid and talk is not Talk.ONLY:
                made = made_in(step.action, running.rules.grammar())
                # In some games the order of a move's parts is free, and the page has one order.
                moves += [move for move in made if sorted(move) not in map(sorted, moves)]
            kinds = {(talk, bool(running.legal_moves()), kind) for kind in kinds_of([*moves, ""])}
            if kinds - seen or number % (len(steps) // EVENLY_SPACED + 1) == 0:
                seen |= kinds
                yield running, moves
        playthroughs.replay(running, step)


def made_in(action, grammar):
    """Return the move of a recorded action, without its speech."""
    if grammar.talk is Talk.NONE:
        return [action]
    found = brackets.last_move(action, grammar)
    return [action[found.start :]] if found else []


class Page:
    def __init__(self, running):
        self.running, seat, game = running, running.to_move, running.game
        self.view, self.grammar = running.view(seat), running.rules.grammar()
        html = drawings.render(game.id, game.rules_version, self.view, Viewer(seat, True), 1)
        self.controls, self.talks = Controls(html), self.grammar.talk is not Talk.NONE
        self._ways = {self.action_of(sent): (form, sent) for form, sent in self.controls.clicks()}

    def reply_of(self, sent):
        """Return the reply, and whether it is read literally."""
        return drawings.reply_of(self.running.game.id, self.view, sent)

    def action_of(self, sent):
        reply, literal = self.reply_of(sent)
        try:
            return (replies.read_literally if literal else replies.read)(reply, self.grammar)
        except replies.NoActionError:
            return None

    def way_to_enter(self, move):
        """Return the form that makes the move, and what it sends."""
        if move not in self._ways:
            for form, sent in self.controls.fillings(move):
                if self.action_of(sent) == move:
                    return form, sent
        assert move in self._ways, f"No control makes {move} after move {self.running.moves}."
        return self._ways[move]

    def step_after(self, sent):
        return copy.deepcopy(self.running).play(*self.reply_of(sent))


def as_its_page_has_it(move, page):
    """Poker lists a raise by its size, and its page asks for the total. Both must play alike."""
    if page.running.game.family != "Poker" or not (size := re.fullmatch(r"\[Raise (\d+)\]", move)):
        return move
    total = f"[Bet {page.view['current_bet'] + int(size[1])}]"
    assert page.step_after({"action": total}).views == page.step_after({"action": move}).views
    return total


def assert_speech_arrives(page, sent, move=""):
    longest, role = page.controls.longest_speech, page.running.rules.roles()[page.running.to_move]
    longest_speech = "z" * (longest - 1) + "q"
    for speech in [SPEECH[-longest:].strip(), longest_speech]:
        step = page.step_after(sent | {"speech": speech})
        if step.invalid and role in MAY_REFUSE_LONG_SPEECH:
            continue
        assert not step.invalid, step.why_invalid
        assert step.action.strip("{}") == f"{speech} {move}".strip()
        heard = " ".join(" ".join(text for _, text, _, _ in step.messages).split())
        assert " ".join(speech.split()) in heard
    with pytest.raises(speech_boxes.TooLongError):
        page.reply_of(sent | {"speech": "z" * (speech_boxes.limit(page.view) + 1)})


@pytest.mark.parametrize("game", catalog.OURS, ids=lambda game: game.id)
def test_every_move_and_speech_can_be_entered_and_is_received(game):
    entered = 0
    for running, moves in positions(game):
        page = Page(running)
        controls = page.controls
        assert len(controls.ids) == len(set(controls.ids))
        ways = {move: page.way_to_enter(as_its_page_has_it(move, page)) for move in moves}
        entered += len(ways)

        has_box = page.talks and speech_boxes.limit(page.view) > 0
        assert controls.speech_boxes == ["textarea"] * has_box
        if not has_box:
            continue
        box = speech_boxes.on_turn(page.view)
        for kind in kinds_of(moves):
            move = next(move for move in moves if kinds_of([move]) == {kind})
            form, sent = ways[move]
            assert form.takes_speech == box.goes_with_moves
            if box.goes_with_moves:
                assert_speech_arrives(page, sent, move)
        if box.goes_alone:
            sent = next(sent for form, sent in controls.fillings("") if form.takes_speech)
            assert_speech_arrives(page, sent)
            entered += 1
    assert entered
