import re

import pytest
from pydantic import ValidationError

from agents.providers import PROVIDERS
from tournaments.config.profiles import ContestantSettings, Profile, ProfileError, example, load

TWO_PROMPTS = """\
turns: 60
rounds: 5
scenarios: []          # all
bootstrap_samples: 1000
bootstrap_seed: 42
profiles:
  - {name: bare, model: my-model, temperature: 0.5, prompt_variant: bare, base_url: "URL"}
  - {name: strategy, model: my-model, temperature: 0.5, prompt_variant: strategy, base_url: "URL"}
""".replace("URL", "http://127.0.0.1:9000/v1")
BOT = "profiles: [{name: a, bot: random}]\n"
KEY = "sk-proj-Zq81mmNotARealKey0123456789"


def model(extra):
    return f"profiles:\n  - {{name: a, model: m, provider: vllm, {extra}}}\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
        return load(tmp_path / "mine.yaml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_two_prompts_load_and_round_trip(read, encoding):
    profile = read(TWO_PROMPTS.replace("\n", "\r\n"), encoding)
    assert [v.prompt_variant for v in profile.profiles] == ["bare", "strategy"]
    assert (profile.profiles[0].temperature, profile.profiles[0].key_variable) == (0.5, None)
    assert len(profile.game_ids) == 4
    assert Profile.model_validate(profile.model_dump(mode="json")) == profile
    with pytest.raises(ValidationError):
        profile.turns = 1


@pytest.mark.parametrize("kind", ["race", "rank"])
def test_examples_are_offline_until_their_models_are_uncommented(read, kind):
    profile = load(example(kind))
    assert [variant.bot for variant in profile.profiles] == ["reference", "random"]
    assert Profile.model_validate(profile.model_dump(mode="json")) == profile
    assert len(read(re.sub(r"# (?=- |  )", "", example(kind).read_text())).profiles) == 4


def test_age_up_expands_to_its_scenarios(read):
    profile = read(BOT + "games: [ageup, nim]\nscenarios: [wood-poor, balanced]")
    assert profile.game_ids == ["AgeUp-v0", "AgeUp-v0-wood-poor", "Nim-v0"]


@pytest.mark.parametrize("name", ["007", "no", "1.10", "2024-01-02", "1:30"])
def test_a_name_stays_text(read, name):
    assert read(f"profiles:\n- name: {name}\n  bot: random").profiles[0].name == name


def test_a_variant_can_extend_another(read):
    text = "profiles:\n- &a {name: a, model: m, provider: openai}\n- {name: b, <<: *a}"
    second = read(text).profiles[1]
    assert (second.name, second.key_variable) == ("b", "OPENAI_API_KEY")
    assert second.token_parameter == "max_completion_tokens"


def test_a_key_is_never_guessed_from_the_url():
    assert (
        ContestantSettings(name="a", model="m", base_url=PROVIDERS["openai"].url).key_variable
        is None
    )


def test_a_fingerprint_follows_play_alone():
    def fingerprint(**changes):
        return ContestantSettings(
            **{"name": "a", "model": "m", "provider": "vllm"} | changes
        ).fingerprint

    assert fingerprint() == fingerprint(name="b", input_price=1, api_key_env="OTHER")
    changes = {"model": "n", "provider": "ollama", "temperature": 0, "max_tokens": 9}
    changes |= {"prompt_variant": "strategy", "system_prompt": "", "api": "responses"}
    changes |= {"params": {"top_p": 1}, "prompt": "log", "legal_moves": False, "template": "Go."}
    assert fingerprint() not in {fingerprint(**{key: value}) for key, value in changes.items()}


@pytest.mark.parametrize(
    "text, message",
    [
        (BOT + "round: 3", "line 2: round: unknown key. Did you mean rounds?"),
        (model("temprature: 1"), "line 2: profiles[0].temprature: unknown key. Did you mean temp"),
        (model("turns: 1"), "belongs at the top level"),
        (BOT + "turns: 1\nturns: 2", "line 3: turns: also set on line 2"),
        (BOT + "turns: 0", "turns: must be greater than or equal to 1"),
        (BOT + "turns:", "turns: has no value"),
        (BOT + "scenarios: [food_poor]", "Did you mean food-poor?"),
        (BOT + "games: [Ches-v0]", "Did you mean Chess-v0?"),
        (BOT + "games: []", "name a game"),
        (BOT + "games: nim\nscenarios: balanced", "only AgeUp-v0"),
        (BOT.replace("random", "reference") + "games: Taboo", "has no reference bot"),
        (model("bot: random"), "Remove bot, or model, provider"),
        (model("input_price: 1") + "budget_usd: 1", "budget_usd: a cap needs prices"),
        (model("input_price: nan"), "finite"),
        (model("base_url: 'localhost:80'"), "https://host/v1"),
        (model("system_prompt: \u201chi\u201d"), "curly quotes"),
        ("profiles: [{name: a, model: m}]", "needs a base_url"),
        ("profiles: [&a {name: a, bot: random}, *a]", "two contestants are named 'a'"),
        ("profiles: []", "1 to 32"),
        ("profiles:\n\t- a", "not tabs"),
        (f"```yaml\n{BOT}```", "Remove the ``` lines"),
        ("turns: 1", "profiles: this key is required"),
        ("", "expected `key: value`"),
        ("a: &a [*a]", "holds itself"),
        ("a: &a [" + "x," * 200 + "]\nb: [" + "*a," * 200 + "]", "holds too much"),
        ("[" * 600, "nested too deeply"),
        ("#" * 2**20 + "\n", "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_file_and_the_fix(read, text, message):
    with pytest.raises(ProfileError, match=r"mine\.yaml.*" + re.escape(message)):
        read(text)


@pytest.mark.parametrize(
    "extra",
    ["api_key: K", "api_key_env: K", "K", "bot: K", "temperature: K", "a: *K", 'a: "K'],
)
def test_an_error_never_repeats_a_key(read, extra):
    with pytest.raises(ProfileError) as caught:
        read(model(extra.replace("K", KEY)))
    assert "Zq81" not in str(caught.value)


def test_every_mistake_is_reported_at_once_in_the_order_of_the_file(read):
    text = """\
rounds: none
games: [Ches, Nimm]
budget_usd: 1
profiles:
  - {name: Base, model: m, provider: vllm}
  - {name: base, model: m, provider: vllm, reasoning_effort: low}
  - {name: c, prompt: compat, temperature: 3, temperature: 4}
"""
    with pytest.raises(ProfileError) as caught:
        read(text)
    lines = str(caught.value).splitlines()
    assert [int(re.search(r"line (\d)", line)[1]) for line in lines] == [1, 2, 3, 6, 6, 7, 7, 7, 7]
    for part in [
        *("whole number", "Did you mean Chess-v0?", "'Nimm'", "a cap needs prices"),
        *("'Base' and 'base'", "params: {reasoning_effort", "Did you mean compact?"),
        *("less than or equal to 2", "also set on line 7", "needs a model"),
    ]:
        assert part in str(caught.value)


def test_params_keep_their_types(read):
    params = "params: {a: 1, b: '1', c: True, d: [.5, null, no], e: {f: low, g: 1e-3}}"
    assert read(model(params)).profiles[0].params == {
        "a": 1,
        "b": "1",
        "c": True,
        "d": [0.5, None, "no"],
        "e": {"f": "low", "g": 0.001},
    }


def test_a_template_is_read_beside_the_profile_and_stored_as_text(read, tmp_path):
    (tmp_path / "mine.txt").write_bytes("\ufeffPlay:\r\n{board}".encode())
    profile = read(model("template: mine.txt"))
    (tmp_path / "mine.txt").unlink()
    stored = Profile.model_validate(profile.model_dump(mode="json"))
    assert stored.profiles[0].template == "Play:\n{board}"
    with pytest.raises(ProfileError, match=r"template: .*mine\.txt cannot be read"):
        read(model("template: mine.txt"))


def test_a_listed_model_needs_no_prices_under_a_cap(read):
    profile = read("budget_usd: 1\nprofiles: [{name: a, model: gpt-4o-mini, provider: openai}]")
    assert profile.profiles[0].prices.input == 0.15


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ProfileError, match=r"absent\.yaml: cannot be read"):
        load(tmp_path / "absent.yaml")
