"""Runs that compare prompts and models, with no server and no effect on the ladder."""
