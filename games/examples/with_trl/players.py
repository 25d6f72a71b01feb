"""The agents that `train.py` has the site evaluate. They need no package."""

import json
import random
from functools import partial
from pathlib import Path
from typing import Any


def recorded(prompt: str, file: str) -> str:
    """Return a model's reply to this very prompt, which was generated in a batch with the rest."""
    return str(json.loads(Path(file).read_text())[prompt])


base, SFT, GRPO = (partial(recorded, file=f"{stage}.json") for stage in ("base", "SFT", "GRPO"))


class RandomMove:
    def act(self, turn: Any) -> str:
        return str(random.Random(turn.match_id).choice(turn.legal_moves))
