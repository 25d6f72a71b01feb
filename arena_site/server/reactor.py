"""Twisted's asyncio reactor on uvloop. Import it before Daphne."""

# mypy: disable-error-code="no-untyped-call"

from typing import Any

import uvloop
from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.main import installReactor

loop = uvloop.new_event_loop()
reactor: Any = AsyncioSelectorReactor(loop)
installReactor(reactor)
