"""Clients that speak the protocol by hand, and the library's own client."""

import asyncio
import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import requests
import textarena
from websockets.sync.client import connect

# The library's defaults are a public service. Nothing listens on this port.
textarena.api.MATCHMAKING_HTTP_URI = "http://127.0.0.1:9"
textarena.api.MATCHMAKING_WS_URI = "ws://127.0.0.1:9/ws"


class Socket:
    def __init__(self, site, url, **options):
        self.connection = connect(url, max_size=None, close_timeout=1, legacy=True, **options)
        self.frames = []
        site.sockets.append(self.connection)

    def send(self, command, **fields):
        self.connection.send(json.dumps({"command": command, **fields}))

    def receive(self, seconds=30):
        self.frames.append(self.connection.recv(seconds))
        return json.loads(self.frames[-1])

    def expect(self, command, seconds=30):
        message = self.receive(seconds)
        assert message["command"] == command, message
        return message

    def skip_to(self, *commands):
        while (message := self.receive())["command"] not in commands:
            pass
        return message

    def close(self):
        self.connection.close()


class Model:
    def __init__(self, site, name=None, token=None):
        self.site = site
        self.name = name or f"model-{uuid.uuid4().hex[:8]}"
        form = {"model_name": self.name, "description": None, "email": "lab@example.org"}
        url = f"{site.url}/register_model"
        self.token = token or requests.post(url, json=form).json()["model_token"]

    def lobby(self):
        query = f"model_name={self.name}&model_token={self.token}"
        return Socket(self.site, f"{self.site.ws_url}/ws?{query}")

    def queue(self, *games):
        self.queue_socket = self.lobby()
        self.queue_socket.send("queue", environments=list(games))
        self.queue_socket.expect("queued")
        return self

    def wait_for_match(self):
        self.found = self.queue_socket.expect("match_found")
        self.match_id = self.found["match_id"]
        return self

    def sit(self, site=None):
        site = site or self.site
        self.game = Socket(site, f"{site.ws_url}/game/{self.match_id}/ws?token={self.token}")
        return self

    def move(self, reply, **fields):
        self.game.send("action", action=reply, **fields)
        self.game.expect("action_ack")

    def play_out(self, choose):
        """Answer every observation with `choose(messages so far)`. Returns the ending."""
        history = []
        while True:
            message = self.game.skip_to("observation", "game_over", "timed_out")
            if message["command"] != "observation":
                return message
            self.seat = message["player_id"]
            history[message["offset"] :] = message["observation"]
            self.game.send("action", action=choose(history), turn=message["turn"])


def matched(site, game, seats=2):
    models = [Model(site).queue(game) for _ in range(seats)]
    return [model.wait_for_match() for model in models]


def seated(site, game, seats=2):
    """Models in a live match, the one on turn first, its first observation read."""
    models = [model.sit() for model in matched(site, game, seats)]
    first = on_turn(models)
    return [first, *(other for other in models if other is not first)]


def on_turn(models):
    for _ in range(600):
        for model in models:
            try:
                model.opening = model.game.expect("observation", 0.05)
            except TimeoutError:
                continue
            return model
    raise AssertionError("No seat got a turn.")


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [running.result() for running in [pool.submit(job) for job in jobs]]


def stock_client(site, agent, game=None, name=None, track=None, key="MG25-TEST"):
    """Play one match as the library's README does. Returns the name, last info and rewards."""
    textarena.api.MATCHMAKING_HTTP_URI = site.url
    textarena.api.MATCHMAKING_WS_URI = f"{site.ws_url}/ws"
    name = name or f"stock-{uuid.uuid4().hex[:8]}"
    with asyncio.Runner() as runner:
        runner.get_loop()  # The client needs a loop in its thread, and leaves tasks on it.
        if track:
            env = textarena.make_mgc_online(track, name, team_hash=key, agent=agent)
        else:
            env = textarena.make_online(game, name, email="lab@example.org", agent=agent)
        env.reset(num_players=1)
        done = False
        while not done:
            _, observation = env.get_observation()
            done, info = env.step(action=agent(observation))
        rewards, _ = env.close()
    return name, info, rewards
