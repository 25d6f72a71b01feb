"""Who plays: people, remote models, hosted models and house bots."""
