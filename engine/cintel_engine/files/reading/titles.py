"""Replace item ids by the titles in the movies file beside a MovieLens-style ratings file."""

from dataclasses import replace

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.encoding import encoding_of
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import Request
from cintel_engine.files.reading.source import Source
from cintel_engine.files.reading.text_sheet import TextSheet
from cintel_engine.files.reading.vocabulary import key
from cintel_engine.phrases import counted
from cintel_engine.progress import Progress
from cintel_engine.table import Table, unique_names

_CATALOGUES = (
    *("movies.csv", "movies.dat", "movies.tsv", "movies.txt", "movie.csv", "u.item"),
    *("books.csv", "Books.csv", "BX-Books.csv", "items.csv", "anime.csv"),
)
_TITLE_HEADINGS = ("title", "movietitle", "booktitle", "name")


def with_titles(table: Table, source: Source, notes: Notes, progress: Progress) -> Table:
    ids = table.columns
    if 2 * sum(name.removesuffix(".0")[-3:].strip("Xx").isdecimal() for name in ids[:100]) <= len(ids[:100]):
        return table
    for name in _CATALOGUES:
        try:
            catalogue = source.beside(name) if name != source.name else None
            titles = _titles(catalogue, set(ids), progress) if catalogue else {}
        except (CintelError, OSError, UnicodeError):
            notes.add(f"“{name}” could not be read, so the items keep their ids.", loses=False)
            continue
        if 2 * len(titles) >= len(ids):
            return _retitled(table, titles, name, notes)
    return table


def _titles(source: Source, ids: set[str], progress: Progress) -> dict[str, str]:
    sheet = TextSheet(source, encoding_of(source, progress), "|" if source.name == "u.item" else None)
    top = [key(cell) for cell in next(iter(sheet.head.values()), [])]
    if len(top) < 2:
        return {}
    title = next((top.index(heading) for heading in _TITLE_HEADINGS if heading in top[1:]), 1)
    # Re-saving turns 007 into 7 or 7.0.
    by_number = {name.lstrip("0").removesuffix(".0"): name for name in ids}
    titles: dict[str, str] = {}
    for batch in sheet.batches(Request(0, len(top), [0, title], []), progress):
        for code, text in zip(*(sheet.restored(names).to_list() for names in batch.names), strict=True):
            if text and (found := code if code in ids else by_number.get(code.lstrip("0"))):
                titles.setdefault(found, text)
    return titles


def _retitled(table: Table, titles: dict[str, str], catalogue: str, notes: Notes) -> Table:
    notes.add(f"Titles were taken from “{catalogue}”.", routine=True)
    untitled = [name for name in table.columns if name not in titles]
    unique = unique_names([*titles.values(), *untitled])
    if twins := len(titles) - len(set(titles.values())):
        notes.add(f"{counted(twins, 'item')} with another's title got a number after it.", routine=True)
    if untitled:
        notes.add(f"{counted(len(untitled), 'item')} had no title there and kept the id.", routine=True)
    names = dict(zip([*titles, *untitled], unique, strict=True))
    return replace(table, columns=tuple(map(names.__getitem__, table.columns)))
