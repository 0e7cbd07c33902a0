"""Sites whose export holds one person's ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.options import Role
from cintel_engine.files.reading.vocabulary import key


@dataclass(frozen=True)
class Service:
    name: str
    marks: frozenset[str]
    """Headings that only its exports have; one is enough."""
    headings: Mapping[Role, str]
    top_rating: float = 5
    zero_is_unrated: bool = False


_SERVICES = (
    Service(
        "Letterboxd",
        frozenset(["letterboxduri"]),
        {Role.ITEM: "name", Role.YEAR: "year", Role.VALUE: "rating"},
    ),
    Service(
        "IMDb",
        frozenset(["const", "titletype"]),
        {Role.ITEM: "title", Role.YEAR: "year", Role.VALUE: "yourrating"},
        top_rating=10,
    ),
    Service(
        "Goodreads",
        frozenset(["exclusiveshelf", "authorlf"]),
        {Role.ITEM: "title", Role.VALUE: "myrating"},
        zero_is_unrated=True,
    ),
)


def find_service(columns: Sequence[Column]) -> Service | None:
    keys = {key(column.heading) for column in columns[:50]}
    return next((each for each in _SERVICES if each.marks & keys and each.headings[Role.ITEM] in keys), None)
