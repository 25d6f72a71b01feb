"""Train a small model at tic-tac-toe with SFT and then GRPO, and have the site compare the stages.

Run it from a checkout, with a Python that has `./games[trl]`. It uses a GPU if there is one.
"""

import argparse
import os
import random
import time
from pathlib import Path
from typing import Any

import testing
import torch
import transformers
import trl
import trl.trainer.utils

import arena_games
from arena_games.adapters.trl import GRPOTrainer, SFTTrainer, as_policy

GAME = "TicTacToe-v0"
SECOND_GAME = "Chopsticks-v0"
"""The game of an eighth of the demonstrations, so that the model sees moves of another form."""
NEW_GAME = "Nim-v0"
REPLY_TOKENS = 10
# The prompt has no rules and no history, since training time grows with its length.
STYLE: dict[str, Any] = {
    "template": testing.TEMPLATE.read_text(),
    "system_prompt": testing.SYSTEM_PROMPT,
}

# Without Triton, TRL scores the prompt's tokens too and then throws those scores away, which
# doubles a step's time on a CPU. This has it score only the reply's, as it does on a GPU.
trl.trainer.utils._use_triton = lambda device: True


def main(options: argparse.Namespace) -> None:
    started = time.monotonic()
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")  # One process uses one GPU.
    transformers.set_seed(options.seed)
    sizes = {GAME: options.positions, NEW_GAME: max(1, options.positions // 3)}
    test = testing.Test(options.output, sizes, STYLE)
    test.take("random move")

    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    model = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    model.requires_grad_(False)
    model.base_model.layers[-options.layers :].requires_grad_(True)
    policy = as_policy(model, tokenizer, max_new_tokens=REPLY_TOKENS, batch_size=16)
    test.take("base", policy)

    sft = SFTTrainer(
        model,
        demonstrations(options.demonstrations, options.seed, test),
        trl.SFTConfig(**settings(options, "sft"), learning_rate=4e-4, num_train_epochs=1),
        processing_class=tokenizer,
    )
    sft.train()
    sft.save_model()
    test.take("SFT", policy)

    batch = arena_games.make_batch(
        GAME,
        4,
        opponent=[None, "level-2"],
        rewards={"result": 0, "regret": 1, "invalid": 0.5},
        **STYLE,
    )
    config = trl.GRPOConfig(
        **settings(options, "grpo"),
        learning_rate=4e-5,
        max_steps=options.steps,
        num_generations=4,
        gradient_accumulation_steps=2,
        max_completion_length=REPLY_TOKENS,
    )
    grpo = GRPOTrainer(
        model, batch, config, keep=lambda turn: turn.prompt not in test, processing_class=tokenizer
    )
    grpo.train()
    grpo.save_model()
    test.take("GRPO", policy)

    print_curve("SFT", sft, ["loss"])
    print_curve("GRPO", grpo, ["play/regret", "play/legal_replies"])
    test.print_results()
    print(f"\nThat took {(time.monotonic() - started) / 60:.0f} minutes on {model.device}.")
    for before in ("random move", "SFT", "base"):
        test.compare(GAME, "GRPO", before)


def demonstrations(count: int, seed: int, test: testing.Test) -> list[dict[str, Any]]:
    """Return best moves, in positions that allow a blunder and are not in the test."""
    rows = []
    for game, wanted in ((GAME, count - count // 8), (SECOND_GAME, count // 8)):
        pairs = arena_games.preference_pairs(game, wanted + len(test), seed=seed, **STYLE)
        unseen = [pair for pair in pairs if pair["prompt"][-1]["content"] not in test]
        print(f"{game}: {len(pairs) - len(unseen)} of {len(pairs)} positions are in the test.")
        chosen = random.sample(unseen, min(wanted, len(unseen)))
        rows += [{"prompt": pair["prompt"], "completion": pair["chosen"]} for pair in chosen]
    return rows


def settings(options: argparse.Namespace, stage: str) -> dict[str, Any]:
    """Return the settings of both trainers.

    TRL's defaults suit large models, and are slow on a CPU.
    """
    return {
        "output_dir": str(options.output / stage),
        "seed": options.seed,
        "per_device_train_batch_size": 8,
        "warmup_steps": 3,
        "bf16": False,
        "activation_checkpointing": False,
        "pad_to_multiple_of": None,
        "dataloader_pin_memory": False,
        "logging_steps": 0.125,
        "save_strategy": "no",
    }


def print_curve(stage: str, trainer: Any, keys: list[str]) -> None:
    logs = [log for log in trainer.state.log_history if "loss" in log]
    print(f"\n{stage + ' step':20}", *(f"{log['step']:6}" for log in logs))
    for key in keys:
        print(f"{key:20}", *(f"{log[key]:6.2f}" for log in logs))


def positive(text: str) -> int:
    if not 1 <= int(text) <= 10_000:
        raise argparse.ArgumentTypeError("must be from 1 to 10,000")
    return int(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("output", type=Path, help="a new folder for the models, their replies and the site's data")
    add("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or a folder")
    add("--layers", type=positive, default=10, help="how many of the last layers are trained")
    add("--demonstrations", type=positive, default=1408, help="for SFT")
    add("--steps", type=positive, default=24, help="of GRPO, with 16 replies each")
    add("--positions", type=positive, default=300, help="of tic-tac-toe in the test")
    add("--seed", type=int, default=0, help="of the training")
    chosen = parser.parse_args()
    if chosen.output.exists():
        parser.error(f"{chosen.output} exists already. Name a new folder.")
    main(chosen)
