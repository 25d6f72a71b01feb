"""The ways in which a request can fail before there is an answer to read."""


class RefusedError(Exception):
    """We would not make the request."""


class UnreachableError(Exception):
    """No connection could be made, so nothing was sent."""


class UnreadError(Exception):
    """We would not read the answer. The request was made, so the provider may charge for it."""
