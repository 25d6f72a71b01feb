"""A game's messages in a person's words."""

import re

import pytest

from arena_games import catalog
from arena_games.conformance import playthroughs
from arena_games.drawings import Viewer
from arena_games.steps import GAME, MessageType
from matches.pages import log, wording
from matches.pages.scenes import Scene

FAMILIES = [game for game in catalog.families() if game in catalog.OURS]
YOU = Viewer(0, False, ["You", "Opponent"])
MOVE, DESCRIPTION = MessageType.PLAYER_ACTION, MessageType.ACTION_DESCRIPTION


@pytest.mark.parametrize(
    ("text", "worded"),
    [
        ("Player 1 wins! Final ranking: [0, 1]", "Opponent wins!"),
        ("Player 0 survived. Final ranking groups (worst→best): [[1], [0]]", "You survived."),
        ("Player 0 placed their symbol in cell 3.", "You placed your symbol in cell 3."),
        ("Player 0 made three in a row, and loses.", "You made three in a row, and lose."),
        ("P1 attacks P0\u2019s hand.", "Opponent attacks your hand."),
        ("Match -> Player 0 wins", "Match → you win"),
        ("Scores: {0: 79, 1: 41}.", "Scores: You: 79, Opponent: 41."),
        ("### Round 1 - **Results**", "Round 1 - Results"),
        ("You hit their ship at P1!", "You hit their ship at P1!"),
    ],
)
def test_a_message_is_put_in_plain_words(text, worded):
    assert wording.plain(text, YOU) == worded


def lines(*messages, drawn=True):
    listed = [(*message, None) for message in messages]
    return [
        (each.speaker, each.text + each.board) for each in log.entries(listed, YOU, drawn=drawn)
    ]


def test_a_move_is_logged_once():
    assert lines((0, "[g1h3]", MOVE), (GAME, "Player 0 played g1h3.", DESCRIPTION)) == [
        (None, "You played g1h3.")
    ]
    assert lines(
        (1, 'Player 1 says: "Deal? [Accept]"', DESCRIPTION),
        (1, "[Accept]", MOVE),
        (GAME, "Player 1 accepts.", DESCRIPTION),
    ) == [(1, "Deal?"), (None, "Opponent accepts.")]


def test_a_move_is_kept_when_nothing_else_says_what_it_was():
    assert lines((1, "[c2 e4]", MOVE), (GAME, "Player 1 captured a piece!", DESCRIPTION)) == [
        (1, "c2 e4"),
        (None, "Opponent captured a piece!"),
    ]


def test_speech_stays_as_it_was_typed():
    assert lines((1, "**Player 0** is [not] safe", MOVE)) == [(1, "**Player 0** is [not] safe")]


def test_a_board_is_in_the_log_only_when_nothing_draws_it():
    message = (GAME, "Moves left: 19\n0: . O\n1: O .", DESCRIPTION)
    assert lines(message) == [(None, "Moves left: 19")]
    assert lines(message, drawn=False)[0][1].endswith("0: . O\n1: O .")


@pytest.mark.parametrize("game", FAMILIES, ids=lambda game: game.id)
def test_no_game_shows_a_person_its_own_seat_number_markdown_or_a_list(game):
    _, steps = playthroughs.recorded(game)[0]
    scene = Scene()
    scene.add(each for step in steps[:60] for each in step.messages if each[3] in (None, 0))
    told = [each.text for each in log.entries(scene.log, YOU, drawn=True) if each.speaker is None]
    for text in [*told, wording.plain(steps[-1].reason, YOU)]:
        assert not re.search(r"Player 0|\bP0\b|\*\*|##|\[\[|\[\d+, \d", text)
