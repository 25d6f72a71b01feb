"""A simple way to play from text alone."""

import re


def first_listed(prompt):
    """The first move of the last list in a prompt or history."""
    text = prompt if isinstance(prompt, str) else "\n".join(line[1] for line in prompt)
    lists = re.findall(r"(?:Available|Valid|choose one)[^\[\n]*(\[[^\]]+\])", text)
    return lists[-1] if lists else "Good day."
