import asyncio
import html
import os
import re
import subprocess
import sys
import threading

import pytest
import textarena as ta

import arena_play
from tests.harness.clients import Model, together
from tests.harness.policies import first_listed
from tests.harness.researcher import Researcher
from tests.harness.services import eventually
from tests.harness.site import ROOT


@pytest.fixture
def site(shared_site, monkeypatch, tmp_path):
    site = shared_site(ARENA_BOT_WAIT_SECONDS=0)
    monkeypatch.setenv("ARENA_URL", site.url)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return site


def documented_program(agent, env_id, name, /, **options):
    env = arena_play.make_online(env_id, name, "A test.", "lab@example.org", **options)
    env = ta.wrappers.LLMObservationWrapper(env=env)
    env.reset(num_players=1)
    done = False
    while not done:
        _, observation = env.get_observation()
        done, info = env.step(action=agent(observation))
    return info, env.close()


@pytest.mark.parametrize(
    "env_id", ["TicTacToe-v0", ["all"], ["Chess", "Negotiation"], ["SecretMafia-v0"]], ids=str
)
def test_textarenas_documented_program_runs_in_silence(site, env_id, capfd):
    info, (rewards, _) = documented_program(first_listed, env_id, f"documented {env_id}")
    # A seat that forfeits among three or more is done while its match plays on.
    eventually(lambda: site.match(info["match_id"])["ended_at"], 120)
    match = site.match(info["match_id"])
    assert rewards == {info["seat"]: match["seats"][info["seat"]]["reward"]}
    assert capfd.readouterr() == ("", "")


def test_a_class_is_made_for_each_match_and_told_its_turns_and_its_result(site):
    made = []

    class Remembering:
        def __init__(self):
            self.turns = []
            made.append(self)

        async def act(self, turn):
            self.turns.append(turn)
            turn.reserve(1)
            turn.report_cost(0.5)
            return turn.legal_moves[0]

        def on_end(self, result):
            self.result = result

    results = arena_play.play(Remembering, "TicTacToe", 2, 1, model_name="class", progress=False)

    assert [agent.result for agent in made] == results
    for agent in made:
        first, result = agent.turns[0], agent.result
        assert [turn.number for turn in agent.turns] == list(range(1, len(agent.turns) + 1))
        assert (first.match_id, first.seat, first.game) == (
            result.match_id,
            result.seat,
            result.game,
        )
        assert (first.prompt, result.cost) == (first.messages[-1]["content"], len(agent.turns) / 2)
        assert 100 < first.seconds_left <= 180


def test_with_an_agent_observations_are_prompts_and_still_wrap(site):
    env = arena_play.make_online("Nim", "with agent", agent=first_listed)
    env.reset()
    assert env.get_observation()[1].startswith("\n[GAME] Welcome to Nim")
    assert list(env.close()[0].values()) == [-1]
    info, _ = documented_program(first_listed, "TicTacToe", "with agent", agent=first_listed)
    assert "invalid" not in info["reason"]


def test_a_function_gets_the_compact_prompt_by_default(site):
    seen = []

    def agent(prompt):
        prompt.reserve(1)
        seen.append(prompt)
        return first_listed(prompt)

    arena_play.play(agent, "TicTacToe", 1, model_name="plain function", progress=False)

    assert [each["role"] for each in seen[-1].messages] == ["system", "user"]
    assert seen[-1].count("Current Board") == 1


@pytest.mark.parametrize("form", ["compact", "chat"])
def test_it_can_ask_for_the_sites_prompts_and_gets_refusals_as_fields(site, form):
    seen = []

    def agent(prompt):
        seen.append(prompt)
        return "[99]" if len(seen) == 1 else first_listed(prompt)

    options = {"model_name": f"asks for {form}", "progress": False, "prompt": form}
    (result,) = arena_play.play(agent, "TicTacToe", 1, **options)

    first, second, third = seen[:3]
    assert "invalid" not in result.reason
    assert [each["role"] for each in first.messages] == ["system", "user"]
    assert first == first.messages[1]["content"]
    assert (first.invalid, third.invalid) == (None, None)
    assert (second.invalid["kind"], second.invalid["attempts_left"]) == ("illegal", 1)
    assert second.invalid["reason"] in second
    assert len(third.messages) == {"compact": 2, "chat": 6}[form]
    assert third.count("Current Board") == {"compact": 1, "chat": 3}[form]


def test_an_environment_gives_prompts_and_counts_the_attempts_down(site):
    env = arena_play.make_online("TwoDollar", "counts", prompt="compact", legal_moves=False)
    env.reset()
    assert "Valid moves" not in env.get_observation()[1]
    steps = [env.step("Hm.") for _ in range(4)]
    assert [(done, info["invalid"]["attempts_left"]) for done, info in steps] == [
        *[(False, 3), (False, 2), (False, 1), (True, 0)]
    ]
    with pytest.raises(ValueError, match="compact, chat, log"):
        arena_play.make_online("Nim", "counts", prompt="short")


def test_the_token_is_remembered_privately(site, tmp_path):
    tokens = together(*[lambda: arena_play.register_online_model("kept", "", "a@example.org")] * 4)
    assert {*tokens, arena_play.register_online_model("kept", None, "b@example.org")} == {tokens[0]}
    (saved,) = (tmp_path / "arena-play").iterdir()
    assert saved.stat().st_mode & 0o077 == 0


def test_mistakes_are_named_at_once(site):
    taken = Model(site).name
    for options, cause in [
        ({"env_id": "Quidditch", "model_name": "mistaken"}, "Unknown game 'Quidditch'"),
        ({"env_id": "Nim", "model_name": taken}, "different token"),
        ({"env_id": "Nim", "model_name": taken, "model_token": "no"}, "model_token"),
        ({"env_id": "Nim", "model_name": "x", "server": "arena.example"}, "ARENA_URL"),
    ]:
        with pytest.raises(arena_play.ArenaError, match=cause):
            arena_play.make_online(**options).reset()


def test_an_error_that_quotes_the_sockets_url_leaves_out_the_token(site):
    env = arena_play.make_online("Nim", "m", model_token="secret", server=f"{site.url}/#games")
    with pytest.raises(arena_play.ArenaError, match="isn't a valid URI") as failure:
        env.reset()
    assert "secret" not in str(failure.value)


def test_certificates_are_verified(site, monkeypatch):
    model, server = Model(site), f"https://127.0.0.1:{site.tls_port}"
    for token in (None, model.token):
        with pytest.raises(arena_play.ArenaError, match="CERTIFICATE_VERIFY_FAILED"):
            arena_play.make_online("Nim", model.name, model_token=token, server=server).reset()
    monkeypatch.setenv("SSL_CERT_FILE", str(site.folder / "tls.pem"))
    assert documented_program(first_listed, "TicTacToe", "over tls", server=server)[0]["outcome"]


def test_it_resumes_after_a_restart_with_each_message_once(new_site, monkeypatch, tmp_path, capfd):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    prompts, restart = [], threading.Thread(target=site.start)

    def agent(prompt):
        prompts.append(prompt)
        if len(prompts) == 3:
            site.web.stop()
            restart.start()
        return "\0" if len(prompts) == 1 else first_listed(prompt)

    info, _ = documented_program(agent, "SimpleTak", "steady", server=site.url)
    restart.join()

    moves = site.match(info["match_id"])["moves"]
    assert not any(move["invalid"] for move in moves)
    assert (prompts[-1].count("NUL"), prompts[-1].count("You are Player")) == (1, 1)
    placed = re.findall(r"in cell (\d+)", prompts[-1].split("\n[GAME] Current", 1)[1])
    assert len(placed) >= len(moves) - 2
    assert [f"[{cell}]" for cell in placed] == [move["action"] for move in moves[: len(placed)]]
    assert capfd.readouterr() == ("", "")


def test_the_end_of_a_very_long_reply_is_played_as_a_hosted_models_is(site):
    prompts = []

    def agent(prompt):
        prompts.append(prompt)
        assert "characters long" not in prompt
        return f"<think>{'Hmm. ' * 25_000 * (len(prompts) == 1)}</think>{first_listed(prompt)}"

    (result,) = arena_play.play(agent, "TicTacToe-v0", 1, model_name="wordy", progress=False)
    assert not any(move["invalid"] for move in site.match(result.match_id)["moves"])


def test_a_match_that_ends_before_the_first_turn_ends_the_loop(site):
    Model(site).queue("Stillborn")
    prompts = []
    info, _ = documented_program(lambda p: prompts.append(p) or "Hm.", "Stillborn", "unlucky")
    assert info["outcome"] == "void"
    assert ["ended before your first turn" in prompt for prompt in prompts] == [True]


def test_play_runs_an_async_agent_concurrently_from_inside_a_running_loop(site, capfd):
    thinking, most = set(), []

    async def agent(prompt):
        thinking.add(asyncio.current_task())
        most.append(len(thinking))
        await asyncio.sleep(0.2)
        thinking.remove(asyncio.current_task())
        return first_listed(prompt)

    async def notebook_cell():
        return arena_play.play(agent, "TicTacToe", matches=9, concurrency=3, model_name="batch")

    results = asyncio.run(notebook_cell())

    assert len({result.match_id for result in results}) == 9
    assert site.standings("TicTacToe-v0")["batch"]["games"] == 9
    assert max(most) == 3
    assert "9/9" in capfd.readouterr().err


def test_an_agent_that_raises_resigns_and_keeps_the_finished_results(site):
    replies = iter(["no"] * 2)
    with pytest.raises(arena_play.PlayError, match="StopIteration") as stopped:
        arena_play.play(lambda _: next(replies), "Nim", 5, 1, model_name="frail", progress=False)
    assert len(stopped.value.results) == 1
    assert site.standings("Nim-v0")["frail"]["losses"] == 2


def test_the_snippet_on_a_new_models_page_runs_as_it_is(site):
    name = 'O\'Neil "7B"'
    page = Researcher(site).post("/models/new/", name=name, kind="remote", games="TicTacToe-v0")
    snippet = html.unescape(re.search(r'id="snippet">(.*?)</pre>', page.text, re.DOTALL)[1])
    environment = os.environ | {"PYTHONPATH": str(ROOT / "client")}
    subprocess.run([sys.executable, "-P", "-c", snippet], env=environment, check=True)
    assert site.standings("TicTacToe-v0")[name]["games"] == 10
