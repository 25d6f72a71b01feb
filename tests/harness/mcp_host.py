"""The official MCP client, for a test that does not run on an event loop."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from tests.harness.services import eventually


class Host:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.heard = []
        """The text of every answer."""

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def attempt(self, tool, **arguments):
        """Return the tool's answer, or None if that is an error."""
        result = self._portal.call(self._client.call_tool, tool, arguments)
        self.heard.append("".join(part.text for part in result.content))
        return None if result.is_error else result.structured_content

    def call(self, tool, **arguments):
        answer = self.attempt(tool, **arguments)
        assert answer and answer == json.loads(self.heard[-1]), self.heard[-1]
        return answer

    def refusal(self, tool, **arguments):
        assert self.attempt(tool, **arguments) is None, self.heard[-1]
        return self.heard[-1]

    def wait_for(self, *statuses):
        def reached():
            answer = self.call("wait_for_turn")
            return answer["status"] in statuses and answer

        return eventually(reached, 90)


@contextmanager
def hosting(log, **server):
    """Start a server with this `command`, `args` and `env`. Its standard error goes to `log`."""
    with log.open("a") as errors, start_blocking_portal() as portal:
        client = Client(stdio_client(StdioServerParameters(**server), errors))
        with portal.wrap_async_context_manager(client):
            yield Host(portal, client)
