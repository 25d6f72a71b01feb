"""The ways in which a request can fail before there is an answer to read."""


class RefusedError(Exception):
    """Arena refused to make the request, as for a private address or an unusable proxy."""


class UnreachableError(Exception):
    """No connection could be made, so nothing was sent."""


class UnreadError(Exception):
    """Arena refused to read the answer. The request was made, so the provider may charge for it."""
