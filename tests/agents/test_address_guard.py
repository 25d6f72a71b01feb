"""With a fake resolver and a fake network: nothing here connects anywhere."""

import asyncio

import httpx2
import pytest

from agents.hosting.transport import PublicOnly, RefusedError

PUBLIC = "93.184.215.14"


def send(*answers):
    """POST to a name that resolves to each list of addresses in turn. Returns what was sent."""
    answers, sent = list(answers), []

    async def resolver(host):
        return answers.pop(0)

    def network(request):
        sent.append(request)
        return httpx2.Response(200)

    guard = PublicOnly(httpx2.MockTransport(network), resolver)
    asyncio.run(guard.handle_async_request(httpx2.Request("POST", "https://model.example:8443/v1")))
    return sent


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1"),
        *("ff0e::1", "fec0::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_a_name_with_any_address_that_is_not_public_is_refused(address):
    with pytest.raises(RefusedError):
        send([PUBLIC, address])


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:21f:cb07::1"])
def test_the_address_that_was_checked_is_the_one_dialled_under_the_names_certificate(address):
    (request,) = send([address], ["127.0.0.1"])
    assert (request.url.host, request.url.port) == (address, 8443)
    assert request.headers["host"] == "model.example:8443"
    assert request.extensions["sni_hostname"] == "model.example"


def test_an_unknown_name_is_a_failure_to_connect():
    with pytest.raises(httpx2.ConnectError, match="not a known host"):
        send([])
