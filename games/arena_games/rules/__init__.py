"""The base of every `Rules` class, and what several families share."""
