"""What `test_trl.py` runs in a Python that has TRL: `trl_checks.py FOLDER`.

It leaves a tiny model in the folder, with SmolLM2's tokenizer, which has learned to write moves.
Which tokens carry loss is read from the gradients, so it holds however TRL does its masking.
"""

import sys
from contextlib import contextmanager

import torch
import transformers
import trl
import trl.trainer.utils

import arena_games
from arena_games.adapters.trl import GRPOTrainer, SFTTrainer, as_policy

NAME, GAME, END = "HuggingFaceTB/SmolLM2-135M-Instruct", "TicTacToe-v0", "<|im_end|>"
TINY = {"num_hidden_layers": 1, "hidden_size": 16, "intermediate_size": 16, "head_dim": 8}
TINY |= {"num_attention_heads": 2, "num_key_value_heads": 2}
STYLE = {"template": "{legal_moves}\n{refusal}", "system_prompt": "Play"}
SETTINGS = {"output_dir": "out", "bf16": False, "use_cpu": True, "save_strategy": "no"}
SETTINGS |= {"pad_to_multiple_of": None, "disable_tqdm": True, "logging_steps": 1}

# As in the example, this spares a CPU most of the work. The documented block runs without it.
trl.trainer.utils._use_triton = lambda device: True
transformers.set_seed(0)
tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
model = transformers.AutoModelForCausalLM.from_config(
    transformers.AutoConfig.from_pretrained(NAME, **TINY), dtype=torch.float32
)


def as_sent(messages):
    """Write the messages in SmolLM2's format, with none of the adapter's code."""
    written = (f"<|im_start|>{each['role']}\n{each['content']}{END}\n" for each in messages)
    return "".join(written) + "<|im_start|>assistant\n"


@contextmanager
def learning():
    """Give a list of what was learned: each row's context, and the tokens that had a gradient."""
    learned = []

    def watch(_, arguments, keywords, output):
        def note(gradient):
            rows = zip(keywords["input_ids"], keywords["attention_mask"], gradient, strict=True)
            for tokens, mask, own in rows:
                tokens, own = tokens[mask.bool()].tolist(), own[mask.bool()]
                # The state at one place predicts the token at the next.
                if places := (own.any(dim=1).nonzero().flatten() + 1).tolist():
                    assert places == [*range(places[0], len(tokens))], places
                    learned.append((tokenizer.decode(tokens[: places[0]]), tokens[places[0] :]))

        if output.last_hidden_state.requires_grad:
            output.last_hidden_state.register_hook(note)

    with model.base_model.register_forward_hook(watch, with_kwargs=True):
        yield learned


def refusal_of(make):
    try:
        make()
    except ValueError as error:
        return str(error)
    raise AssertionError("It was not refused.")


def sft(rows, **settings):
    config = trl.SFTConfig(**SETTINGS, **settings)
    return SFTTrainer(model, rows, config, processing_class=tokenizer)


def check_sft():
    rows = arena_games.demonstrations(GAME, 8, prompt="chat", **STYLE)
    assert max(len(row["prompt"]) for row in rows) > 4
    with learning() as learned:
        sft(rows, max_steps=2, per_device_train_batch_size=4).train()
    shown = [(as_sent(row["prompt"]), row["completion"][0]["content"] + END) for row in rows]
    assert sorted((context, tokenizer.decode(own)) for context, own in learned) == sorted(shown)
    assert "max_length is 20" in refusal_of(lambda: sft(rows, max_length=20))
    pairs = arena_games.preference_pairs(GAME, 2)
    assert "needs a completion" in refusal_of(lambda: sft(pairs))


def teach_the_form_of_a_move():
    rows = arena_games.demonstrations(GAME, 64, bot="random", **STYLE)
    settings = {"learning_rate": 0.05, "lr_scheduler_type": "constant"}
    sft(rows, max_steps=40, per_device_train_batch_size=2, **settings).train()


def check_as_policy():
    turns = arena_games.make_batch([GAME, "Nim"], 3, **STYLE).reset(seed=0)
    together = as_policy(model, tokenizer, max_new_tokens=8)(turns)
    assert together == as_policy(model, tokenizer, max_new_tokens=8, batch_size=1)(turns)
    assert together[0] in turns[0].legal_moves and together[0].verdict is None
    assert as_policy(model, tokenizer, max_new_tokens=2)(turns)[0].verdict[0] == "cut_off"


def check_grpo(prompt, rewards, opponent):
    """Replay each match apart from the trainer, to learn what the site would have sent."""
    batch = arena_games.make_batch(
        GAME, 4, opponent=opponent, rewards=rewards, prompt=prompt, **STYLE
    )
    ended, play, step = [], batch.play, batch.step
    batch.play = lambda *given: ended.extend(found := play(*given)) or found
    batch.step = lambda replies: ended.extend((found := step(replies))[1]) or found
    sampled, generate = set(), model.generate

    def recording(input_ids, attention_mask, **settings):
        whole = generate(input_ids=input_ids, attention_mask=attention_mask, **settings)
        for before, mask, tokens in zip(input_ids, attention_mask, whole, strict=True):
            context, own = tokenizer.decode(before[mask.bool()]), tokens[len(before) :].tolist()
            end = tokenizer.eos_token_id
            sampled.add((context, *own[: own.index(end) + 1 if end in own else None]))
        return whole

    model.generate = recording
    config = trl.GRPOConfig(
        **SETTINGS,
        max_steps=2,
        num_generations=4,
        per_device_train_batch_size=12,
        gradient_accumulation_steps=2,
        max_completion_length=6,
    )
    trainer = GRPOTrainer(
        model,
        batch,
        config,
        keep=lambda turn: len(turn.legal_moves) < 9,
        processing_class=tokenizer,
    )
    with learning() as learned:
        trainer.train()
    del model.generate
    for _ in range(2 * (not rewards["result"])):  # Forfeit the matches that are still going on.
        batch.step([""] * 4)

    sent = {}
    for match in ended:
        own = {each.seat: iter(each.moves) for each in match.trajectories}
        env = arena_games.make(GAME, prompt=prompt, **STYLE)
        env.reset(seed=match.seed)
        while not env.done:
            if env.seat in own:
                sent[as_sent(env.get_messages())] = len(env.legal_moves())
            env.step(next(own[env.seat]).reply if env.seat in own else env.bot_reply(opponent))
    assert len(learned) > 8
    assert all((context, *own) in sampled and sent[context] < 9 for context, own in learned)
    assert len({sent[context] for context, _ in learned}) > 1
    assert 0 < trainer.state.log_history[0]["play/legal_replies"] <= 1
    if not rewards["result"]:  # TRL must have given each reward to the reply that earned it.
        moves = (move for match in ended for each in match.trajectories for move in each.moves)
        earned = {(move.turn.prompt, str(move.reply)): move.reward for move in moves}
        logs = trainer._logs
        rows = zip(logs["extra"]["turn"], logs["completion"], logs["rewards"]["game"], strict=True)
        pairs = [(earned.get((turn, reply["content"])), got) for turn, (reply,), got in rows]
        known = [(own, got) for own, got in pairs if own is not None]
        assert len({*known}) > 1 and all(own == got for own, got in known), known


def check_grpos_refusals():
    batch = arena_games.make_batch(GAME)
    endless, short = trl.GRPOConfig(**SETTINGS), trl.GRPOConfig(**SETTINGS, max_steps=1)
    assert "set max_steps" in refusal_of(lambda: GRPOTrainer(model, batch, endless))
    assert "no eval_dataset" in refusal_of(
        lambda: GRPOTrainer(model, batch, short, eval_dataset=[])
    )


check_sft()
teach_the_form_of_a_move()
check_as_policy()
check_grpo("chat", {"result": 1, "invalid": 0.5}, None)
check_grpo("compact", {"result": 1, "regret": 1}, "level-1")
check_grpo("chat", {"result": 0, "regret": 1, "invalid": 0.5}, "level-1")
check_grpos_refusals()
model.save_pretrained(sys.argv[1])
tokenizer.save_pretrained(sys.argv[1])
print("Checked.")
