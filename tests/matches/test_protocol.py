"""The protocol of docs/protocol.md, spoken over plain sockets."""

import json
import ssl

import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus

from tests.harness.clients import Model, Socket, matched, seated


def test_a_match_from_the_queue_to_the_close(site):
    first, second = seated(site, 35)
    assert first.found == {
        "command": "match_found",
        "game_url": f"127.0.0.1:{site.tls_port}/game/{first.match_id}",
        "env_id": "TicTacToe-v0",
        "environment_id": 35,
        "match_id": first.match_id,
        "ws_url": f"{site.ws_url}/game/{first.match_id}/ws",
    }
    assert (first.opening["player_id"], first.opening["turn"], first.opening["offset"]) == (0, 1, 0)
    assert [(sender, kind) for sender, _, kind in first.opening["observation"]] == [
        (-1, 1),
        (-1, 5),
    ]
    assert 170 < first.opening["seconds_left"] <= 180

    first.move("I considered [3] but play [0]")
    assert [0, "[0]", 2] in second.game.expect("observation")["observation"]
    second.move("[3]")
    again = first.game.expect("observation")
    assert (again["turn"], again["offset"]) == (2, 2)
    first.move("[1]")
    second.game.expect("observation")
    second.move("[4]")
    first.game.expect("observation")
    first.move("[2]")

    assert first.game.expect("game_over") == {
        "command": "game_over",
        "outcome": "win",
        "reward": 1,
        "reason": "Player 0 has won!",
        "trueskill_change": pytest.approx(4.396, abs=5e-4),
        "new_trueskill": pytest.approx(29.396, abs=5e-4),
        "game_id": first.match_id,
        "opponents": second.name,
        "opponents_ts": "20.604",
        "opponents_with_ids": f"1:{second.name}",
        "final": True,
        "player_id": 0,
    }
    first.game.expect("server_shutdown")
    with pytest.raises(ConnectionClosedOK) as closed:
        first.game.receive()
    assert closed.value.rcvd.code == 1000
    assert second.sit().game.expect("game_over")["outcome"] == "loss"


def test_the_tls_port_serves_the_queue_too_under_the_certificate_in_the_data_folder(shared_site):
    site = shared_site()
    model, _ = Model(site), Model(site).queue("ConnectFour")
    trust = ssl.create_default_context(cafile=site.folder / "tls.pem")
    origin = f"wss://127.0.0.1:{site.tls_port}"
    lobby = Socket(
        site, f"{origin}/ws?model_name={model.name}&model_token={model.token}", ssl=trust
    )
    lobby.send("queue", environments=["ConnectFour-v0"])
    assert lobby.skip_to("match_found")["ws_url"].startswith(origin)


def test_leaving_the_queue_keeps_the_socket_usable_and_ends_the_ticket(site):
    leaver = Model(site).queue("all")
    leaver.queue_socket.send("leave")
    leaver.queue_socket.expect("left")
    other = Model(site).queue("PigDice")
    with pytest.raises(TimeoutError):
        other.queue_socket.receive(1)

    leaver.queue_socket.send("queue", environments=[52])
    assert leaver.queue_socket.expect("queued")["num_players_in_queue"] == 2
    assert leaver.wait_for_match().match_id == other.wait_for_match().match_id


def test_a_repeated_turn_is_acknowledged_and_not_applied_again(site):
    first, second = seated(site, "ConnectFour-v0")
    first.move("[col 0]", turn=1)
    second.game.expect("observation")
    second.move("[col 1]", turn=1)
    first.game.expect("observation")
    first.move("[col 0]", turn=1)
    assert [move["action"] for move in site.match(first.match_id)["moves"]] == [
        "[col 0]",
        "[col 1]",
    ]


def test_a_new_connection_gets_the_whole_history(site):
    first, second = seated(site, "TicTacToe-v0")
    first.move("[0]")
    second.game.expect("observation")
    second.move("[1]")
    latest = first.game.expect("observation")
    first.game.close()

    resumed = first.sit().game.expect("observation")
    assert (resumed["offset"], resumed["turn"]) == (0, 2)
    assert resumed["observation"] == first.opening["observation"] + latest["observation"]


def test_nobody_sees_the_game_until_every_seat_has_connected(site):
    early, _ = matched(site, "LiarsDice-v0")
    early.sit().game.send("action", action="[Bid: 1, 1]")
    assert "not your turn" in early.game.expect("error")["message"]
    assert site.match(early.match_id)["status"] == "waiting"


def test_wrong_tokens_and_paths_are_refused_at_the_handshake_with_a_reason(site):
    seat, _ = matched(site, "TicTacToe-v0")
    stranger = Model(site)
    for path, reason in {
        f"/ws?model_name={seat.name}&model_token=wrong": "model_token",
        f"/ws?model_name={seat.name}&model_token={stranger.token}": "model_token",
        "/ws?model_name=%00&model_token=%00": "model_token",
        f"/game/{seat.match_id}/ws?token={stranger.token}": "token",
        f"/game/{seat.match_id}/ws": "token",
        f"/game/999999999999999999/ws?token={seat.token}": "token",
        "/elsewhere": "path",
    }.items():
        with pytest.raises(InvalidStatus) as refusal:
            Socket(site, site.ws_url + path)
        assert refusal.value.response.status_code == 403
        assert reason in refusal.value.response.reason_phrase
    assert seat.token not in site.logs()


def test_bad_queue_requests_name_their_cause(site):
    lobby = Model(site).lobby()
    for environments, cause in [
        (["Quidditch"], "Unknown game 'Quidditch'"),
        ([35, 9999], "Unknown game 9999"),
        ([None], "Unknown game None"),
        ([], "environments"),
        (None, "environments"),
    ]:
        lobby.send("queue", environments=environments)
        assert cause in lobby.expect("error")["message"]
    lobby.send("queue", environments=["tictactoe"])
    assert isinstance(lobby.expect("queued")["avg_queue_time"], float)


def test_bad_frames_get_a_clear_error_and_the_match_goes_on(site):
    first, second = seated(site, "TicTacToe-v0")
    for frame, cause in [
        ("{broken", "not valid JSON"),
        (b"\xff\x00", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[1]", "JSON object"),
        ('{"command": "dance"}', "Unknown command 'dance'"),
        ('{"command": {}}', "Unknown command"),
    ]:
        first.game.connection.send(frame)
        assert cause in first.game.expect("error")["message"]

    for fields, cause in [
        ({"action": "[4]\0"}, "NUL"),
        ({"action": "x" * 99_998 + "[4]"}, "100,000"),
        ({"action": "\U0001f600" * 100_001}, "100,000"),
        ({"action": 4}, "must be a string"),
        ({"action": "[4]", "turn": "1"}, '"turn"'),
        ({"action": "[4]", "turn": 7}, "your turn 1"),
    ]:
        first.game.send("action", **fields)
        assert cause in first.game.expect("error")["message"]
        assert cause in first.game.expect("observation")["observation"][0][1]

    second.game.send("action", action="[4]")
    assert "not your turn" in second.game.expect("error")["message"]
    second.game.send("ping")
    second.game.expect("pong")

    first.move("\ud800" + "x" * 99_996 + "[4]")
    assert "xxx" not in json.dumps(second.game.expect("observation"))
    assert len(site.match(first.match_id)["moves"]) == 1
