"""The agents that `train.py` has the site evaluate. They need no installed package."""

import json
import random
from functools import partial
from pathlib import Path
from typing import Any


def recorded(prompt: str, file: str) -> str:
    """Return the model's saved reply to this prompt. The replies were generated in one batch."""
    return str(json.loads(Path(file).read_text())[prompt])


base, SFT, GRPO = (partial(recorded, file=f"{stage}.json") for stage in ("base", "SFT", "GRPO"))


class RandomMove:
    def act(self, turn: Any) -> str:
        return str(random.Random(turn.match_id).choice(turn.legal_moves))
