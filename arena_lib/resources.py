"""This process's limit on open files, and errors that mean that it has run out of something."""

import contextlib
import ctypes
import errno
import os
import platform
import resource

_SHORTAGES = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS}
_M_MMAP_THRESHOLD = -3
_MOST_FILES_ON_MACOS = 10_240
"""The soft limit on open files for macOS, which refuses its own infinite hard limit as one."""


class ShortageError(Exception):
    """This process ran out of files, memory or threads. That is our fault, and nobody else's."""

    def __init__(self, shortage: str, *, was_sent: bool = False) -> None:
        super().__init__(
            f"Arena's own machine could not make the call: {shortage}. The endpoint is not at "
            "fault. Raise that limit, or make fewer calls at once."
        )
        self.was_sent = was_sent
        """The request had gone out, so the provider may charge for it."""


def allow_many_files() -> None:
    """Raise the limit on open files, which is often 1,024, as far as the system allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, _MOST_FILES_ON_MACOS) if hard == resource.RLIM_INFINITY else hard
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def keep_large_blocks_apart() -> None:
    """Have glibc take every large block from the system, so that unused parts need no memory.

    Each TLS connection has a buffer of 256 KiB that it hardly uses. Left alone, glibc soon makes
    those from memory that was in use before.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 128 * 1024)


def shortage_behind(error: BaseException) -> str:
    """Name the lack of files, memory or threads that caused an error, or return nothing."""
    causes, seen = [error], set[int]()
    while causes:
        cause = causes.pop()
        if isinstance(cause, OSError) and cause.errno in _SHORTAGES:
            return os.strerror(cause.errno)
        if isinstance(cause, MemoryError):
            return os.strerror(errno.ENOMEM)
        if type(cause) is RuntimeError and cause.args == ("can't start new thread",):
            return "Too many threads"
        seen.add(id(cause))
        grouped = cause.exceptions if isinstance(cause, BaseExceptionGroup) else ()
        inner = (cause.__cause__, cause.__context__, *grouped)
        causes += [each for each in inner if each is not None and id(each) not in seen]
    return ""


def lack_of_files() -> str:
    """Return the error's text if this process cannot open a file now, or else "".

    A DNS lookup that fails for that reason only says that the host is unknown.
    """
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return shortage_behind(error)
    return ""
