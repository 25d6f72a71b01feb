"""With a fake resolver and a fake network: nothing here connects anywhere."""

import socket

import pytest

from agents.hosting import address_guard
from agents.hosting.completions import complete
from agents.models import Endpoint, Kind, Player
from agents.providers.outcomes import EndpointError

PUBLIC = "93.184.215.14"
NOT_PUBLIC = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.1"),
    *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1"),
    *("ff0e::1", "fec0::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


@pytest.fixture
def network(monkeypatch):
    """Names resolve to each list of `answers` in turn. Every dial is noted, and then fails."""

    class Network:
        answers, dialled = [], []

    def resolve(host, port, *_):
        if not (addresses := Network.answers.pop(0)):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [
            (socket.AF_INET6 if ":" in a else socket.AF_INET, 0, 0, "", (a, port))
            for a in addresses
        ]

    async def dial(loop, exceptions, target, local=None, open_sockets=None, socket_factory=None):
        socket_factory(target).close()
        Network.dialled.append(target[4][:2])
        exceptions.append([error := ConnectionRefusedError(111, "Nobody is there")])
        raise error

    monkeypatch.setattr("socket.getaddrinfo", resolve)
    monkeypatch.setattr("aiohappyeyeballs.impl._connect_sock", dial)
    return Network


def failure(host="model.example"):
    users = Player(kind=Kind.HOSTED, owner_id=1)
    with pytest.raises(EndpointError) as caught:
        complete(Endpoint(player=users, base_url=f"https://{host}:8443/v1", model="m"), "Go.", 30)
    assert not caught.value.billable
    return str(caught.value)


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_a_name_with_any_address_that_is_not_public_is_refused(network, address):
    network.answers.append([PUBLIC, address])
    assert (failure(), network.dialled) == (address_guard.PRIVATE_ADDRESS, [])


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_such_an_address_in_the_url_is_refused(network, address):
    host = f"[{address}]" if ":" in address else address
    assert (failure(host), network.dialled) == (address_guard.PRIVATE_ADDRESS, [])


@pytest.mark.parametrize("host", ["127.1", "2130706433", "0177.0.0.1", "0x7f.1"])
def test_other_spellings_of_a_private_address_are_never_dialled(network, host):
    network.answers.append(["127.0.0.1"])
    assert failure(host)
    assert not network.dialled


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:21f:cb07::1"])
def test_each_new_connection_is_checked_and_goes_to_the_checked_address(network, address):
    network.answers += [[address], ["127.0.0.1"]]
    assert failure().startswith("No connection")
    assert failure() == address_guard.PRIVATE_ADDRESS
    assert network.dialled == [(address, 8443)]


def test_an_unknown_name_is_a_failure_to_connect(network):
    network.answers.append([])
    assert failure() == "No connection: model.example is not a known host."
