import copy
import itertools
import os
import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import arena_games
from arena_games import catalog, prompts
from arena_games.conformance import playthroughs
from arena_games.prompts import samples
from arena_games.steps import JUDGE
from tests.harness.clients import Model
from tests.harness.site import ROOT

every_family = pytest.mark.parametrize(
    "game", [game for game in catalog.families() if game in catalog.OURS], ids=lambda game: game.id
)
EVERYTHING_SAID = """
import hashlib, random, re, arena_games
from arena_games import catalog
judge = lambda prompt: "A" if "X is A" in prompt else "no"
for game in catalog.OURS:
    env, rng, said = arena_games.make(game.id, prompt="log", judge=judge), random.Random(0), []
    for seed in range(2):
        env.reset(game.sizes[:3][-1], seed)
        while not env.done and len(said) < 25 * (seed + 1):
            examples = re.findall(r"\\[[^\\[\\]]+\\]", game.move_format) or ["Hello."]
            said.append((env.view(), env.step(rng.choice(
                rng.random() < 0.85 and env.legal_moves() or examples))))
        said.append(env.get_observation())
    print(game.id, hashlib.md5(repr(said).encode()).hexdigest())
"""
HOST = """
import random, sys, numpy, nltk, textarena
from textarena.envs.utils import word_lists

def host():
    names = nltk.download, nltk.pos_tag, id(nltk.corpus.words), word_lists.EnglishDictionary
    states = [dict(vars(each)) for each in (textarena.State, *textarena.State.__subclasses__())]
    loaded = {name for name in sys.modules if name.startswith(("textarena", "django"))}
    _, words, at, *_ = numpy.random.get_state()
    return names, states, loaded, random.getstate(), words.tolist(), at
before = host()
import arena_games
from arena_games import catalog
for game in filter(catalog.OURS.__contains__, catalog.families()):
    env = arena_games.make(game.id, judge=lambda prompt: "A" if "X is A" in prompt else "no")
    env.reset()
    for _ in range(12):
        if not env.done:
            env.step((env.legal_moves() or ["[a]"])[0])
assert host() == before
"""
THROUGH_THE_LIBRARY = """
import pickle, textarena as ta, arena_games
arena_games.register()
arena_games.register()
env = ta.make("KuhnPoker-v0", opponent="reference")
env.reset(num_players=2, seed=1)
assert isinstance(env, ta.Env)
assert "Valid moves: " in pickle.loads(pickle.dumps(env)).get_observation()[1]
env = ta.wrappers.LLMObservationWrapper(ta.make("Chess-v0-raw"))
env = ta.wrappers.ActionFormattingWrapper(env)
env.reset(num_players=2)
for move in ("f3", "e5", "g4", "Qh4"):
    seat, prompt = env.get_observation()
    done, info = env.step(action=move)
assert prompt.count("[White] [f2f3]") == 1, prompt
print(done, env.close()[0])
"""


def python(*arguments, **env):
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def prefers_the_first(prompt):
    return "A" if "X is A" in prompt else "no"


def dealt(game="TicTacToe-v0", seed=1, **options):
    env = arena_games.make(game, **{"judge": prefers_the_first} | options)
    env.reset(seed=seed)
    return env


def play_on(env, moves=40):
    rng, seen = random.Random(0), []
    while not env.done and len(seen) < moves:
        seen.append((env.get_observation(), env.step(rng.choice(env.legal_moves() or ["Hi [a]"]))))
    return seen, env.close()


@every_family
def test_it_plays_the_recorded_match_and_sends_the_sites_prompts(game):
    (setup, steps), *_ = playthroughs.recorded(game)
    env = dealt(game.id, setup.seed)
    for before, step in itertools.pairwise(steps):
        if before.to_move == JUDGE:
            continue
        _, info = env.step(step.action)
        assert (info["action"], info["invalid"]) == (step.action, step.invalid or None)
    assert env.done
    if game.judged:  # Its verdicts here are not the recording's.
        return
    assert list(env.close()[0].values()) == steps[-1].rewards

    env, style = dealt(game.id, 0), prompts.Style(system_prompt=prompts.DEFAULT_SYSTEM_PROMPT)
    for history, so_far in itertools.islice(samples.turns_of(game) if game.bots else (), 6):
        for action in so_far.actions_from(0)[-1:]:
            env.step(action)
        assert env.get_messages() == prompts.build(history, style)
        assert env.get_observation() == (history.seat, env.get_messages()[-1]["content"])


def test_a_match_on_a_site_goes_the_same_here_against_the_same_bot(new_site):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    model = Model(site).queue("Poker-v0-small").wait_for_match().sit()
    replies = itertools.cycle(["<think>[Fold]?</think> I [Call]", "nonsense", "[Check]", "[Call]"])
    model.play_out(lambda _: next(replies))
    match = site.match(model.match_id)

    env = dealt("Poker-v0-small", match["seed"], opponent="random", seat=model.seat)
    for move in (move for move in match["moves"] if move["seat"] == model.seat):
        assert env.step(move["reply"])[1]["invalid"] == move["invalid"]
    rewards, facts = env.close()
    assert list(rewards.values()) == [seat["reward"] for seat in match["seats"]]
    assert sum(each["turn_count"] for each in facts.values()) == len(match["moves"])


@every_family
def test_a_clone_and_a_pickle_go_on_alike_and_apart(game):
    env = dealt(game.id)
    play_on(env, 3)
    twins = [env.clone(), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert [play_on(twin, 12) for twin in twins] == [play_on(env, 12)] * 3


def test_a_clone_replays_nothing(monkeypatch):
    env = dealt("PigDice-v0")
    play_on(env, 10)
    monkeypatch.setattr(type(env._running.rules), "step", None)
    assert env.clone().get_observation() == env.get_observation()


def test_matches_do_not_depend_on_the_order_of_sets():
    one, other = (python("-c", EVERYTHING_SAID, PYTHONHASHSEED=seed).split("\n") for seed in "05")
    assert len(one) > 200 and one == other


def test_threads_play_side_by_side_while_the_host_reseeds():
    games = ["PigDice", "Poker", "SpellingBee", "Game2048", "SecretMafia", "Snake", "LiarsDice"]
    deals = list(itertools.product(games, range(4)))
    alone, over = [play_on(dealt(*deal)) for deal in deals], threading.Event()

    def reseed():
        while not over.wait(0.0001):
            random.seed(0)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(9) as pool:
            pool.submit(reseed)
            try:
                assert list(pool.map(lambda deal: play_on(dealt(*deal)), deals)) == alone
            finally:
                over.set()
    finally:
        sys.setswitchinterval(interval)


def test_it_leaves_its_host_alone_and_prints_nothing():
    assert python("-c", HOST) == ""


def test_register_puts_our_games_behind_the_librarys_make():
    assert python("-c", THROUGH_THE_LIBRARY).strip() == "True {0: -1.0, 1: 1.0}"


def test_info_says_why_a_move_was_invalid_and_the_prompt_says_so_too():
    env = dealt()
    assert env.step("I play [4].") == (
        False,
        {"action": "[4]", "invalid": None, "why_invalid": None},
    )
    _, info = env.step("[4]")
    assert (info["invalid"], info["why_invalid"]) == ("illegal", "cell 4 is already occupied.")
    assert "was refused. cell 4 is" in env.get_observation()[1]
    assert env.step("?")[0]
    rewards, facts = env.close()
    assert (rewards, facts[1]["invalid_move"], env.legal_moves()) == ({0: 1, 1: -1}, True, [])
    with pytest.raises(ValueError, match="over"):
        env.step("[0]")


def test_opponents_may_be_bots_or_functions_and_may_lose_before_we_move():
    asked = []
    env = dealt("ThreePlayerIPD", opponent={0: "random", 2: lambda p: asked.append(p) or "Hi."})
    assert env.get_observation()[0] == 1
    env.step("Hello there.")
    assert 'Player 1 said: "Hello there."' in asked[0]

    env = dealt(opponent=lambda _: "", seat=1)
    assert env.step("[0]")[0] and env.close()[0] == {0: -1, 1: 1}
    assert play_on(dealt("Nim", opponent="reference"))[1][0] == {0: -1, 1: 1}


def test_a_game_that_fails_on_a_reply_counts_it_as_invalid():
    env = dealt("Trouble-v0")
    assert env.step("[raise]")[1]["why_invalid"] == "The game could not process that reply."
    assert "spoiled" not in env.view()
    with pytest.raises(RuntimeError, match="as asked"):
        env.step("[trap]")


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        (lambda: arena_games.make("Chekers"), "Unknown game 'Chekers'"),
        (lambda: dealt("Stratego", opponent="reference"), "no 'reference' bot. Its bots: random"),
        (lambda: arena_games.make("Debate"), "needs a judge"),
        (lambda: dealt().reset(3), "takes 2 players, not 3"),
        (lambda: dealt(seed=-1), "A seed must be from 0"),
        (lambda: dealt(opponent="random", seat=2), "seat must be one of"),
        (lambda: dealt(opponent={0: "random", 1: "random"}), "but not all"),
        (lambda: dealt(prompt="short"), "compact, chat, log"),
        (lambda: dealt().step(4), "must be text, not int"),
        (lambda: arena_games.make("Nim").get_observation(), "reset"),
    ],
)
def test_a_mistake_is_named(mistake, why):
    with pytest.raises((LookupError, ValueError, TypeError, RuntimeError), match=why):
        mistake()


def test_the_self_play_example_learns_to_beat_the_random_bot():
    last = python(ROOT / "games/examples/self_play.py").splitlines()[-1].split()
    assert int(last[last.index("won") + 1]) >= 160
