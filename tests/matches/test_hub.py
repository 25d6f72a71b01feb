import asyncio

from matches.runtime import hub


def test_a_process_that_was_alone_tells_a_new_one_once_greeted(monkeypatch):
    monkeypatch.setattr(hub, "GREETING_SECONDS", 0)

    async def main():
        old, new, heard = hub.Hub(), hub.Hub(), asyncio.Queue()
        new.listen(("match", 1), lambda version, _: heard.put_nowait(version))
        old.attach()
        relays = [asyncio.create_task(each.relay()) for each in (old, new)]
        await asyncio.sleep(0.1)
        old.publish(("match", 1), 1)
        await asyncio.sleep(0.1)
        await new.greet()
        await asyncio.sleep(0.1)
        old.publish(("match", 1), 2)
        assert await asyncio.wait_for(heard.get(), 10) == 2
        for relay in relays:
            relay.cancel()

    asyncio.run(main())
