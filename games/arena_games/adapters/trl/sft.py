"""Supervised training on demonstrations."""

from typing import Any

import trl
from datasets import Dataset

from arena_games.adapters.trl.generating import end_of_turn, prompt_ids

NO_LOSS = -100


class SFTTrainer(trl.SFTTrainer):
    """Trains on rows of `prompt` and `completion`, as `arena_games.demonstrations` gives them.

    A row becomes the tokens of its prompt, its reply and the end of the turn, as in play. TRL would
    also learn what a chat template puts around a reply, and drop long rows without a word.
    """

    def __init__(self, model: Any, rows: Any, args: Any = None, **more: Any) -> None:
        if not len(rows):
            raise ValueError("There are no rows to train on.")
        rows = Dataset.from_list(rows) if isinstance(rows, list) else rows
        super().__init__(model, args, train_dataset=rows, **more)

    def _prepare_dataset(self, dataset: Any, tokenizer: Any, args: Any, *more: Any) -> Any:
        if missing := sorted({"prompt", "completion"} - {*dataset.column_names}):
            raise ValueError(f"Each row needs a {missing[0]}, as those of demonstrations() have.")
        template, longest = self.chat_template, args.max_length
        end = end_of_turn(tokenizer, template)

        def tokenized(row: dict[str, Any]) -> dict[str, list[int]]:
            settings = {"chat_template": template, **(row.get("chat_template_kwargs") or {})}
            prompt = prompt_ids(tokenizer, row["prompt"], **settings)
            (reply,) = row["completion"]
            own = [*tokenizer.encode(reply["content"], add_special_tokens=False), end]
            if longest is not None and (length := len(prompt + own)) > longest:
                raise ValueError(
                    f"A row has {length:,} tokens, and max_length is {longest:,}. "
                    "Raise that, or set it to None."
                )
            return {"input_ids": prompt + own, "labels": [NO_LOSS] * len(prompt) + own}

        dataset = dataset.map(tokenized, remove_columns=dataset.column_names)
        return super()._prepare_dataset(dataset, tokenizer, args, *more)
