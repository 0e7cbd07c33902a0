"""Failures that the user can act on. Any other exception is a bug."""


class CintelError(Exception):
    """The message is a full sentence, shown to the user as it is."""


class FileError(CintelError):
    """A file cannot be read or written."""


class TooLargeError(CintelError):
    """The input is past a stated limit, or the job would not fit in memory."""


class Cancelled(Exception):
    """Raised inside a job to unwind it once nobody wants its result."""
