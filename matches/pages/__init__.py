"""The pages for playing, watching and replaying."""
