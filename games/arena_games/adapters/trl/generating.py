"""Turning the site's prompts into a model's tokens, and its tokens into replies."""

from collections.abc import Collection, Sequence
from typing import Any

import torch
from trl.chat_template_utils import get_chat_template_end_of_turn_token_id

from arena_games.model_reply import Reply
from arena_games.policies import Policy, Turn
from arena_games.prompts import ChatMessage


class Generated(Reply):
    """A reply that keeps its tokens, since encoding its text again may give other ones."""

    prompt_ids: list[int]
    completion_ids: list[int]
    logprobs: list[float] | None


def as_policy(
    model: Any,
    tokenizer: Any,
    *,
    max_new_tokens: int = 512,
    temperature: float = 0,
    batch_size: int = 32,
    **chat_template_kwargs: Any,
) -> Policy:
    """Return a model of `transformers` as a policy, for `evaluate` or as an opponent."""
    own = model.generation_config.eos_token_id
    ends = [end_of_turn(tokenizer), *(own if isinstance(own, list) else [own])]
    ends = [token for token in ends if token is not None]
    settings: dict[str, Any] = {"max_new_tokens": max_new_tokens, "do_sample": temperature > 0}
    settings |= {"eos_token_id": ends, "pad_token_id": ends[0], "use_cache": True}
    if temperature:
        settings |= {"temperature": temperature, "top_k": 0, "top_p": 1.0}

    def answer(turns: list[Turn]) -> list[Generated]:
        prompts = [prompt_ids(tokenizer, turn.messages, **chat_template_kwargs) for turn in turns]
        width = max(map(len, prompts))
        padded = [[ends[0]] * (width - len(ids)) + ids for ids in prompts]
        mask = [[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts]
        tokens, attended = (torch.tensor(rows, device=model.device) for rows in (padded, mask))
        written = model.generate(tokens, attention_mask=attended, **settings)[:, width:].tolist()
        pairs = zip(prompts, written, strict=True)
        return [generated(tokenizer, prompt, completion, ends) for prompt, completion in pairs]

    def policy(turns: list[Turn]) -> list[Generated]:
        was_training = model.training
        model.eval()
        try:
            starts = range(0, len(turns), batch_size)
            return [reply for start in starts for reply in answer(turns[start:][:batch_size])]
        finally:
            model.train(was_training)

    return policy


def prompt_ids(tokenizer: Any, messages: Sequence[ChatMessage], **more: Any) -> list[int]:
    """Return the tokens that a server of the model makes of these messages."""
    return list(
        tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=True, return_dict=False, **more
        )
    )


def end_of_turn(tokenizer: Any, chat_template: str | None = None) -> int:
    """Return the token with which the model ends a reply."""
    token = get_chat_template_end_of_turn_token_id(tokenizer, chat_template)
    return int(tokenizer.eos_token_id if token is None else token)


def generated(
    tokenizer: Any,
    prompt: list[int],
    completion: list[int],
    ends: Collection[int],
    logprobs: list[float] | None = None,
) -> Generated:
    """Return the reply up to the first token that ends it. With no such token, it was cut off."""
    end = next((place for place, token in enumerate(completion) if token in ends), None)
    text = tokenizer.decode(completion[:end], skip_special_tokens=True)
    reply, own = Generated(text, cut_off=end is None), slice(None if end is None else end + 1)
    reply.prompt_ids, reply.completion_ids = prompt, completion[own]
    reply.logprobs = logprobs and logprobs[own]
    return reply
