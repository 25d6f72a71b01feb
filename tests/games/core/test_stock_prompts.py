"""The stock client builds its prompts with the library's wrappers, some of which can raise."""

import itertools
from types import SimpleNamespace

import pytest
import textarena as ta
from textarena.envs.registration import ENV_REGISTRY

from arena_games import catalog
from arena_games.steps import lines_for
from tests.harness.tables import bot_match, table_after

REWORDED = {
    *("Poker", "ColonelBlotto", "Snake", "SpellingBee", "DontSayIt", "Codenames"),
    *("SimpleNegotiation", "ThreePlayerIPD", "SecretMafia"),
}
GAMES = [game for game in catalog.OURS if game.family in REWORDED]


def wrapper_for(env_id):
    wrapper = ENV_REGISTRY[env_id].default_wrappers[0]
    assert issubclass(wrapper, ta.ObservationWrapper)
    return wrapper(SimpleNamespace(state=SimpleNamespace(role_mapping={})))


def prompt(wrapper, seat, messages):
    lines = lines_for(seat, messages)
    return wrapper.observation(seat, [(s, text, ta.ObservationType(k)) for s, text, k in lines])


@pytest.mark.parametrize("form", ["", "-train"])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_every_seat_has_a_prompt_at_each_of_its_turns(game, form):
    for seats in {game.min_players, game.max_players}:
        messages = []
        for _, step in itertools.islice(bot_match(game.id, seats=seats), 30):
            messages += step.messages
            if step.to_move is not None:
                rules = next(
                    text for _, text, kind in lines_for(step.to_move, messages) if kind == 1
                )
                assert rules in prompt(wrapper_for(game.id + form), step.to_move, messages)


def test_a_negotiator_hears_speech_and_why_its_move_was_refused():
    table, spoken = table_after("SimpleNegotiation-v0", "I need ore.")
    refused = table.play("[Accept]")
    shown = prompt(wrapper_for("SimpleNegotiation-v0"), 1, spoken.messages + refused.messages)
    assert 'Player 0 says: "I need ore."' in shown
    assert refused.why_invalid in shown
