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
YOU = Viewer(0, False, ["You", "Opponent"], own_name="Ada")
MOVE, DESCRIPTION = MessageType.PLAYER_ACTION, MessageType.ACTION_DESCRIPTION


@pytest.mark.parametrize(
    ("text", "worded"),
    [
        ("Player 1 wins! Final ranking: [0, 1]", "Opponent wins!"),
        ("Player 0 survived. Final ranking groups (worst→best): [[1], [0]]", "Ada (you) survived."),
        ("Player 0 (W) has no move, and is out.", "Ada (you, W) has no move, and is out."),
        ("Player 1 (B) thinks Player 0 is lying.", "Opponent (B) thinks Ada (you) is lying."),
        ("Player 0", "You"),
        ("Player 0: 3 left", "You: 3 left"),
        ("Player 0's score", "Your score"),
        ("P1 attacks P0\u2019s hand.", "Opponent attacks your hand."),
        ("Match -> Player 0 wins", "Match → Ada (you) wins"),
        ("Scores: {0: 79, 1: 41}.", "Scores: Ada (you): 79, Opponent: 41."),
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
        (None, "Ada (you) played g1h3.")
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


@pytest.mark.parametrize(
    ("move", "news", "is_kept"),
    [
        ("[3]", "Player 1 was eliminated by vote.", True),
        ("[1]", "Player 1 was eliminated by vote.", True),
        ("[road 19 24]", "Player 1 rolled 5.", True),
        ("[Raise 40]", "Player 1 raises to 60.", False),
        ("[bid 64]", "Player 1 buys L for 64.", False),
    ],
)
def test_other_news_of_the_mover_does_not_stand_for_its_move(move, news, is_kept):
    logged = lines((1, move, MOVE), (GAME, news, MessageType.GAME_MESSAGE))
    assert len(logged) == 1 + is_kept


@pytest.mark.parametrize("seat", [None, *range(6)])
def test_the_log_of_secret_mafia_has_every_vote_in_words(seat):
    game, scene = catalog.find("SecretMafia"), Scene()
    _, steps = playthroughs.recorded(game)[0]
    seen = [each for step in steps for each in step.messages if each[3] in (None, seat)]
    for message in seen:
        scene.add(game.id, [message])
    told = [each.text for each in log.entries(scene.log, Viewer(None, False), drawn=True)]

    deeds = r"Player \d (voted against|voted to kill|protected) Player \d\."
    moves = [text for _, text, kind, _ in seen if kind == MOVE and text.endswith("]")]
    assert sum(bool(re.fullmatch(deeds, text)) for text in told) == len(moves) >= 6
    assert told[told.index("Player 4 was eliminated by vote.") - 1] == (
        "Player 4 voted against Player 3."
    )
    assert not [text for text in told if re.search(r"^\d|Valid|format", text)]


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
    scene.add(game.id, (m for step in steps[:60] for m in step.messages if m[3] in (None, 0)))
    told = [each.text for each in log.entries(scene.log, YOU, drawn=True) if each.speaker is None]
    for text in [*told, wording.plain(steps[-1].reason, YOU)]:
        assert not re.search(r"Player 0|\bP0\b|\*\*|##|\[\[|\[\d+, \d", text)
