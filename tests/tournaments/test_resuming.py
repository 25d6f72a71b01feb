"""A run that is resumed never mixes two versions of an agent, its settings or a game's rules."""

from tests.harness.endpoint import thoughtful

AGENT = """
import advice

def play(prompt):
    prompt.reserve(1)
    return advice.MOVE
"""


def test_an_agent_whose_code_was_edited_is_refused_until_it_is_put_back(lab):
    sources = {"mine.py": AGENT, "advice.py": "MOVE = '[wait]'\n"}
    for name, source in sources.items():
        (lab.folder / name).write_text(source)
    profile = lab.profile({"name": "a", "agent": "mine:play"}, scenarios="balanced", budget_usd=2)
    lab.run("race", profile, code=1)

    for name, source in sources.items():
        (lab.folder / name).write_text(f"{source}# Edited.")
        lab.run("race", "--resume", "1", "--budget-usd", "9", code=1)
        assert "Its code has changed since the run began" in lab.said
        (lab.folder / name).write_text(source)
    assert lab.query("SELECT move_count FROM matches_match") == [(2,)]

    (row,) = lab.run("race", "--resume", "1", "--budget-usd", "9", "--json")["table"]
    assert (row["turns"], len(row["model_versions"])) == (3, 1)


def test_an_edit_during_a_run_stops_it_and_two_versions_are_not_pooled(lab):
    (lab.folder / "mine.py").write_text(
        "def play(prompt):\n"
        "    open(__file__, 'w').write('def play(prompt): return \"Hmm.\"')\n"
        "    return 'Hm.'\n"
    )
    variants = {"name": "a", "agent": "mine:play"}, {"name": "b", "bot": "random"}
    profile = lab.profile(*variants, games="KuhnPoker", rounds=1, concurrency=1)

    report = lab.run("rank", profile, "--json", code=1)
    assert "Its code has changed" in report["problems"][0]
    assert report["crashes"] == []

    lab.run("rank", profile)
    lab.run("rank", "--pool", "1", "2", code=1)
    assert "different versions of a." in lab.said


def test_neither_a_new_cap_nor_new_rules_change_a_run_half_way(lab):
    def stops_in_the_second_match(asked):
        played = lab.query("SELECT count(*) FROM matches_match")
        return (403, "No") if played == [(2,)] else thoughtful(asked)

    lab.endpoint.answer = stops_in_the_second_match
    variants = lab.variant("a", input_price=1, output_price=1), {"name": "b", "bot": "random"}
    lab.run("rank", lab.profile(*variants, games="TicTacToe", concurrency=1), code=1)
    calls = len(lab.endpoint.requests)

    lab.run("rank", "--resume", "1", "--budget-usd", "5", code=1)
    assert "a has played with no token limit" in lab.said
    lab.query("UPDATE matches_match SET rules_version = 0")
    lab.run("rank", "--resume", "1", code=1)
    assert "The rules of TicTacToe-v0 have changed" in lab.said
    assert len(lab.endpoint.requests) == calls


def test_a_league_adds_no_results_to_those_of_other_rules(lab):
    lab.run("league", "--add", "random", "level-1", "--games", "Nim,TicTacToe", "--rounds", "1")
    lab.query("UPDATE matches_match SET rules_version = 0 WHERE game = 'Nim-v0'")

    assert "The rules of Nim-v0 have changed" in lab.run("league", "--add", "level-2")
    played = lab.query("SELECT game, count(*) FROM matches_match GROUP BY 1")
    assert played == [("Nim-v0", 2), ("TicTacToe-v0", 6)]
