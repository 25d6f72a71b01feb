"""Getting a hosted model's reply within a turn's clock."""

import random
import time

from agents.completions import Completion, EndpointError, complete
from agents.models import Endpoint

ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.5


def ask(endpoint: Endpoint, prompt: str, seconds: float) -> Completion:
    """Raises the last `EndpointError` once the attempts or the seconds are used up."""
    deadline = time.monotonic() + seconds
    for attempt in range(ATTEMPTS - 1):
        try:
            return complete(endpoint, prompt, deadline - time.monotonic())
        except EndpointError as error:
            pause = FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(0.75, 1.25)
            if not error.passing or time.monotonic() + pause >= deadline:
                raise
        time.sleep(pause)
    return complete(endpoint, prompt, deadline - time.monotonic())
