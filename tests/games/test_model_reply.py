"""The local environment takes a model's reply as the site does."""

import pickle

import pytest

import arena_games
from arena_games import Reply
from arena_games.judging import NoJudgeError
from tests.harness.awkward_replies import AWKWARD, as_the_site_plays


def dealt(**options):
    env = arena_games.make("TicTacToe-v0", prompt="chat", **options)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("name", "reply", "invalid"),
    [
        ("cut-off", Reply("I could play [4]", cut_off=True), "cut_off"),
        ("filtered", Reply("[4]", refused=True), "unreadable"),
        ("refuses", Reply(None, refused=True), "unreadable"),
        ("too-long", Reply.rejected(), "unreadable"),
        ("thinks", Reply("<think>Not [0].</think>I play [4]"), None),
        ("calls", Reply("Not [0].", tool_calls=[("play", {"cell": 4})]), None),
        (
            "calls-twice",
            Reply("", tool_calls=[("play", {"move": n}) for n in (4, 0)]),
            "unreadable",
        ),
    ],
)
def test_a_reply_ends_its_turn_as_on_the_site(name, reply, invalid):
    ours, sites = dealt(), dealt()
    _, info = ours.step(pickle.loads(pickle.dumps(reply)))

    assert (info["invalid"], ours.seat) == (invalid, 0 if invalid else 1)
    assert info == sites.step(as_the_site_plays(*AWKWARD[name]))[1]
    assert ours.get_messages(0) == sites.get_messages(0)


def test_an_opponent_that_is_always_cut_off_forfeits():
    env = dealt(opponent=lambda _: Reply("[0]", cut_off=True))
    assert env.step("[4]")[0]
    assert env.close()[0] == {0: 1, 1: -1}


def test_a_judge_that_is_cut_off_gives_no_vote():
    def debate(**ending):
        env = arena_games.make("Debate-v0", judge=lambda _: Reply("Verdict: [A]", **ending))
        env.reset(seed=0)
        while not env.done:
            env.step("That is my case.")
        return env.votes

    assert {bool(vote.answer) for vote in debate()} == {True}
    with pytest.raises(NoJudgeError):
        debate(cut_off=True)
