"""Each way in which a match can end, through real sockets."""

import re
import threading
import time

import pytest

from tests.harness.clients import Model, matched, seated, stock_client, together
from tests.harness.clocks import advance_match_clock
from tests.harness.policies import first_listed


def test_leaving_is_a_rated_loss(site):
    stayer, leaver = seated(site, "ConnectFour-v0")
    leaver.game.send("leave")

    assert leaver.game.expect("game_over")["outcome"] == "loss"
    assert stayer.game.expect("game_over")["outcome"] == "win"
    standings = site.standings("ConnectFour-v0")
    assert standings[leaver.name]["mu"] == pytest.approx(20.604, abs=5e-4)
    assert (standings[leaver.name]["losses"], standings[stayer.name]["wins"]) == (1, 1)


def test_leaving_before_the_opponent_connects_is_a_loss_too(shared_site):
    leaver, late = matched(shared_site(), "TicTacToe-v0")
    leaver.sit().game.send("leave")
    leaver.game.send("ping")
    leaver.game.expect("pong")

    assert late.sit().game.expect("game_over")["outcome"] == "win"
    assert leaver.game.expect("game_over")["outcome"] == "loss"


@pytest.mark.parametrize("hangs_up", [False, True])
def test_running_out_of_time_is_a_rated_loss(site, hangs_up):
    idler, waiter = seated(site, "TicTacToe-v0")
    if hangs_up:
        idler.game.close()
    advance_match_clock(site, idler.match_id, 180)

    ending = waiter.game.expect("game_over")
    assert (ending["outcome"], ending["reason"]) == ("win", "Player 0 ran out of time.")
    assert site.standings("TicTacToe-v0")[idler.name]["mu"] == pytest.approx(20.604, abs=5e-4)


def test_a_seat_that_never_connects_voids_the_match(site):
    present, _ = matched(site, "TicTacToe-v0")
    present.sit()
    advance_match_clock(site, present.match_id, 30)

    assert "never connected" in present.game.expect("timed_out")["message"]
    match = site.match(present.match_id)
    assert (match["status"], match["rated"]) == ("void", False)
    assert present.name not in site.standings("TicTacToe-v0")
    present.queue("TicTacToe-v0")


def test_an_eliminated_seat_that_leaves_is_told_to_wait_for_its_teams_result(shared_site):
    site = shared_site()
    models = [model.sit() for model in matched(site, "SecretMafia-v0", 6)]
    first_death, gone = threading.Lock(), threading.Event()

    def choose(history):
        death = re.search(r"Player (\d) was (?:killed|eliminated)", str(history))
        if death and first_death.acquire(blocking=False):
            seat = f"Seat.objects.get(match={models[0].match_id}, number={death[1]})"
            name = site.run("shell", "-v0", "-c", f"print({seat}.player.name)").stdout.strip()
            next(model for model in models if model.name == name).game.send("leave")
            gone.wait(30)
        return first_listed(history)

    def play(model):
        ending = model.play_out(choose)
        gone.set()
        return ending

    endings = together(*[lambda model=model: play(model) for model in models])

    (notice,) = (ending for ending in endings if not ending["final"])
    assert (notice["outcome"], notice["trueskill_change"]) == ("pending", 0)
    match = site.match(models[0].match_id)
    own = match["seats"][notice["player_id"]]
    assert (match["clean"], own["left"]) == (True, None)
    team = [seat for seat in match["seats"] if seat["team"] == own["team"]]
    assert {seat["outcome"] for seat in team} == {own["outcome"]}


def test_with_many_seats_a_bot_takes_the_leavers_and_the_leaver_ranks_last(site):
    *stayers, leaver = seated(site, "SecretMafia-v0", 6)
    leaver.game.send("leave")
    notice = leaver.game.skip_to("game_over")
    assert (notice["outcome"], notice["final"], notice["opponents"]) == ("loss", False, "")
    assert notice["trueskill_change"] < 0
    assert site.match(leaver.match_id)["status"] == "live"

    stayers[0].sit()
    together(*[lambda model=model: model.play_out(first_listed) for model in stayers])

    match = site.match(leaver.match_id)
    assert (match["status"], match["rated"], match["clean"]) == ("finished", True, False)
    (seat,) = [seat for seat in match["seats"] if seat["name"] == leaver.name]
    assert (seat["outcome"], seat["reward"], seat["left"]) == ("loss", -1, "resigned")
    standings = site.standings("SecretMafia-v0")
    rivals = {each["name"] for each in match["seats"] if each["team"] != seat["team"]}
    assert standings[leaver.name]["mu"] < min(25, *(standings[name]["mu"] for name in rivals))
    assert leaver.sit().game.expect("game_over")["final"]


def test_with_many_seats_and_no_bot_the_leaver_loses_and_nobody_gains(site):
    leaver, *others = seated(site, "Crowd-v0", 3)
    leaver.game.send("leave")

    assert leaver.game.expect("game_over")["trueskill_change"] < 0
    for other in others:
        assert other.game.expect("game_over")["trueskill_change"] == 0
        assert other.name not in site.standings("Crowd-v0")


def test_invalid_moves_among_three_are_leaving_and_the_other_two_play_it_out(shared_site):
    site, game = shared_site(), "ThreePlayerIPD-v0"
    rivals = [Model(site).queue(game) for _ in range(2)]

    def play(model):
        def defect(_):
            return " ".join(f"[{other} defect]" for other in range(3) if other != model.seat)

        return model.wait_for_match().sit().play_out(defect)

    (name, info, _), *endings = together(
        lambda: stock_client(site, lambda _: "I would rather not.", track="Generalization"),
        *[lambda model=model: play(model) for model in rivals],
    )

    assert "too many invalid moves" in info["reason"]
    match = site.match(rivals[0].match_id)
    (seat,) = [seat for seat in match["seats"] if seat["name"] == name]
    assert (seat["left"], seat["outcome"], match["clean"]) == ("invalid", "loss", False)
    assert {move["seat"] for move in match["moves"] if move["stand_in"]} == {seat["seat"]}
    assert match["reason"].startswith("Final scores")
    assert all(ending["trueskill_change"] for ending in endings)


def test_a_game_that_fails_on_an_invalid_move_is_that_seats_loss(shared_site):
    site = shared_site()
    first, second = seated(site, "Touchy-v0")
    first.move("")
    first.game.expect("observation")
    first.move("")

    assert first.game.expect("game_over")["outcome"] == "loss"
    assert second.game.expect("game_over")["outcome"] == "win"
    assert "No penalty, as asked." in site.logs()


@pytest.mark.parametrize("trouble", ["[raise]", "[spin]"])
def test_a_reply_that_breaks_the_game_is_invalid_and_the_clock_runs_on(site, trouble):
    first, second = seated(site, "Trouble-v0")
    time.sleep(1)
    first.move(trouble)
    retry = first.game.expect("observation")
    assert "could not process" in retry["observation"][-1][1]
    assert retry["seconds_left"] < first.opening["seconds_left"] - 0.8

    first.move("[raise]")
    assert second.game.expect("game_over")["outcome"] == "win"
    assert [move["invalid"] for move in site.match(first.match_id)["moves"]] == ["illegal"] * 2


def test_a_hanging_game_holds_up_no_other_match(shared_site):
    site = shared_site()
    hung, _ = seated(site, "Trouble-v0")
    others = [seated(site, "Trouble-v0") for _ in range(4)]
    hung.game.send("action", action="[sleep]")
    time.sleep(0.3)

    for first, second in others:
        first.move("[win]")
        assert second.game.expect("game_over")["outcome"] == "loss"
    with pytest.raises(TimeoutError):  # They all ended while it was still hanging.
        hung.game.receive(0)
    hung.game.expect("action_ack")


def test_a_seat_cannot_void_a_match_by_choosing_a_listed_move_that_fails(site):
    first, second = seated(site, "Trouble-v0")
    first.move("[trap]")
    assert "could not process" in first.game.expect("observation")["invalid"]["reason"]
    first.move("[trap]")

    assert second.game.expect("game_over")["outcome"] == "win"
    assert site.standings("Trouble-v0")[first.name]["losses"] == 1
    assert "failed on a move that it listed" in site.logs()


def test_a_game_that_fails_on_every_move_it_listed_is_void(site):
    first, second = seated(site, "Doomed-v0")
    first.game.send("action", action="[trap]")

    assert "game itself failed" in second.game.expect("timed_out")["message"]
    assert site.match(first.match_id)["status"] == "void"
    assert "Trouble, as asked." in site.logs()


def test_a_game_that_fails_at_reset_is_void(site):
    first, _ = matched(site, "Stillborn-v0")
    assert "game itself failed" in first.sit().game.expect("timed_out")["message"]
    assert site.get(f"/matches/{first.match_id}/").ok


@pytest.mark.parametrize("game", ["TicTacToe-v0", "SecretMafia-v0"])
def test_house_bots_fill_a_match_and_are_labelled(shared_site, backend, game):
    site = shared_site(backend, ARENA_BOT_WAIT_SECONDS=0)
    model = Model(site).queue(game).wait_for_match().sit()
    assert model.play_out(first_listed)["command"] == "game_over"

    match = site.match(model.match_id)
    bots = [seat for seat in match["seats"] if seat["name"] != model.name]
    assert {seat["kind"] for seat in bots} == {"bot"}
    assert site.standings(game)[bots[0]["name"]]["kind"] == "bot"
    assert not [move for move in match["moves"] if move["invalid"]]
