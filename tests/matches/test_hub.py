import asyncio
import uuid

from matches.processes.hub import Hub


def test_only_the_processes_that_a_change_names_hear_of_it():
    nodes = [uuid.uuid4() for _ in range(3)]

    async def main():
        hubs, heard = [Hub(node) for node in nodes], [asyncio.Queue() for _ in nodes]
        for hub, versions in zip(hubs, heard, strict=True):
            hub.attach()
            hub.listen(("match", 1), lambda version, _, q=versions: q.put_nowait(version))
        relays = [asyncio.create_task(hub.relay()) for hub in hubs]
        await asyncio.sleep(0.1)
        async with asyncio.timeout(10):
            hubs[0].publish(("match", 1), 1, None, [nodes[0].hex, nodes[1].hex])
            assert [await each.get() for each in heard[:2]] == [1, 1]
            hubs[0].publish(("match", 1), 2)
            assert [await each.get() for each in heard] == [2, 2, 2]
        for relay in relays:
            relay.cancel()

    asyncio.run(main())
