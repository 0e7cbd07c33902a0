"""What reading gives: a table and how it was understood, or the reason why not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cintel_engine.errors import FileError
from cintel_engine.files.reading.options import Layout, Role
from cintel_engine.phrases import counted
from cintel_engine.table import Table


@dataclass(frozen=True)
class Preview:
    """How far the file was understood. None marks what does not apply to it, or was not reached."""

    sheets: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    first_line: int | None = None
    header: bool | None = None
    layout: Layout | None = None
    headings: Sequence[str] = ()
    roles: Sequence[Role] = ()
    rows: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The first rows under the header, by line."""
    words: Mapping[str, float | None] = field(default_factory=dict)
    """Worded answers in the file, each with a suggested number."""
    top_rating: float | None = None
    """The top of the scale, where the file's origin tells it."""


@dataclass(frozen=True)
class Reading:
    table: Table
    layout: Layout = Layout.GRID
    notices: tuple[str, ...] = ()
    lossless: bool = True
    """Writing the table back over the file would lose nothing that the file holds."""
    clean: bool = True
    """Nothing was decided that the user should look over."""
    preview: Preview = field(default_factory=Preview)


class Notes:
    """Collects what the user is told and shown while one file is read."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.lossless = True
        self.clean = True
        self.preview = Preview()

    def add(self, text: str, *, loses: bool = True, routine: bool = False) -> None:
        """A routine note does not open the preview."""
        self.texts.append(text)
        self.lossless &= not loses
        self.clean &= routine

    def see(self, **understood: Any) -> None:
        self.preview = replace(self.preview, **understood)


class ReadError(FileError):
    """The file opens, but is not understood with these options; others may do."""

    preview = Preview()


class BadCells(ReadError):
    """`ReadOptions.skip_bad_cells` reads the file without them."""


class Question(ReadError):
    """The file can be read in more than one way."""

    def __init__(self, message: str, option: str, answers: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.option = option
        """The field of `ReadOptions` that settles it."""
        self.answers = answers or {}
        """Values for that field, by their wording."""


class Faults:
    """Counts the bad cells of one file, and keeps the first few to show."""

    KEPT = 40

    def __init__(self) -> None:
        self._count = 0
        self._first: list[tuple[int, str]] = []
        self.texts: list[str] = []

    @property
    def has_room(self) -> bool:
        return len(self._first) < self.KEPT

    def add(self, place: str, cause: str, line: int, count: int = 1, text: str | None = None) -> None:
        self._count += count
        if self.has_room:
            self._first.append((line, f"On {place}: {cause}"))
            self.texts += [text] if text else []

    def report(self, skip: bool, notes: Notes) -> None:
        if not self._count:
            return
        shown = [message for _, message in sorted(self._first)[:3]]
        total = counted(self._count, "bad cell")
        if not skip:
            raise BadCells(
                " ".join(shown) + (f" There are {total} in all." if self._count > len(shown) else "")
            )
        notes.add(f"Skipped {total}. {shown[0]}")
