"""Calls share a pool of connections, and nothing else."""

import base64
import json
import socket
import ssl
import threading
from contextlib import closing

import pytest

from agents import credentials
from agents.hosting import address_guard
from agents.hosting.completions import complete
from agents.models import Endpoint, Kind, Player
from agents.providers.outcomes import EndpointError
from arena_site.server.certificate import self_signed
from tests.harness import endpoint as stand_in
from tests.harness.endpoint import completion


def model(url, key="", owner=None, **headers):
    secrets = {
        "sealed_key": credentials.seal(key),
        "sealed_headers": credentials.seal_headers(headers),
    }
    return Endpoint(
        player=Player(kind=Kind.HOSTED, owner_id=owner), base_url=url, model="m", **secrets
    )


@pytest.fixture(autouse=True)
def _answers(endpoint, monkeypatch):
    endpoint.answer = lambda _: (*completion("[4]"), {"set-cookie": "session=first"})
    for name in ("NO_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)


def test_two_models_share_a_connection_but_no_key_header_or_cookie(endpoint):
    url = endpoint.url.replace("127.0.0.1", "localhost")  # Cookies are never kept for a number.
    complete(model(url, "sk-first", gate="first-gate"), "Go.", 30)
    complete(model(url), "Go.", 30)

    first, second = (json.dumps(request["headers"]) for request in endpoint.requests)
    assert (first.count("first"), second.count("first")) == (2, 0)
    assert len(endpoint.connections) == 1


def test_a_users_model_cannot_use_a_connection_that_the_operators_has_opened(endpoint):
    complete(model(endpoint.url), "Go.", 30)
    with pytest.raises(EndpointError, match=address_guard.PRIVATE_ADDRESS):
        complete(model(endpoint.url, owner=1), "Go.", 30)
    assert len(endpoint.requests) == 1


def test_a_call_that_timed_out_leaves_its_answer_to_nobody(endpoint):
    is_late = threading.Event()
    endpoint.answer = lambda _: (is_late.wait(30), completion("[late]"))[1]
    with pytest.raises(EndpointError, match="No answer in"):
        complete(model(endpoint.url), "Go.", 1)
    endpoint.answer = lambda _: completion("[own]")
    is_late.set()
    assert complete(model(endpoint.url), "Go.", 30).text == "[own]"


def test_a_long_stream_is_read_whole(endpoint):
    words = [f"word{number} " for number in range(3000)]
    events = [{"choices": [{"delta": {"content": word}}]} for word in words]
    body = "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events) + "data: [DONE]"
    chunks = [body[at : at + 999].encode() for at in range(0, len(body), 999)]
    endpoint.answer = lambda _: (200, chunks, {"content-type": "text/event-stream"})
    assert complete(model(endpoint.url), "Go.", 30).text == "".join(words)


def test_a_certificate_that_nobody_vouches_for_is_refused_before_the_key_is_sent(tmp_path):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(self_signed(tmp_path))
    with closing(stand_in.Endpoint(context)) as secure:
        with pytest.raises(EndpointError, match=r"No connection: .*certificate verify failed"):
            complete(model(secure.url, "sk-secret"), "Go.", 30)
        assert not secure.requests


def test_the_operators_http_proxy_is_used_with_its_password(endpoint, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://me:secret@127.0.0.1:{endpoint.server_port}")
    assert complete(model("http://model.invalid/v1"), "Go.", 30).text == "[4]"
    assert endpoint.paths == ["http://model.invalid/v1/chat/completions"]
    sent = endpoint.requests[0]["headers"]["proxy-authorization"]
    assert base64.b64decode(sent.split()[1]) == b"me:secret"

    # The stand-in refuses to open a tunnel.
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:secret@127.0.0.1:{endpoint.server_port}")
    with pytest.raises(EndpointError, match=r"^No connection: The proxy answered 501.$"):
        complete(model("https://model.invalid/v1"), "Go.", 30)


def test_the_operators_socks_proxy_is_given_the_name(endpoint, monkeypatch):
    asked = []

    def serve_once(proxy):
        connection, address = proxy.accept()
        connection.recv(99)
        connection.sendall(b"\5\0")
        asked.append(connection.recv(99))
        connection.sendall(b"\5\0\0\1" + bytes(6))
        endpoint.process_request(connection, address)

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=serve_once, args=[proxy], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5h://127.0.0.1:{proxy.getsockname()[1]}")
        assert complete(model("http://model.invalid/v1"), "Go.", 30).text == "[4]"
    assert b"model.invalid" in asked[0]
