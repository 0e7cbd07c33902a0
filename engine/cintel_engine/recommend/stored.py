"""Results computed ahead for everyone: their neighbours, or their finished lists."""

from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from cintel_engine.listing import Listing
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.changes import is_same_table
from cintel_engine.recommend.lists import Lists, top_lists
from cintel_engine.recommend.methods import compared_table, find_neighbours, recommender_for_everyone
from cintel_engine.recommend.settings import Settings
from cintel_engine.similarity.neighbours import Neighbours
from cintel_engine.table import Table


@dataclass(frozen=True)
class Stored:
    table: Table
    settings: Settings
    length: int
    """Of each row's list, of neighbours or of suggestions."""
    content: Neighbours | Lists
    seconds: float

    def is_current(self, table: Table) -> bool:
        return is_same_table(self.table, table)

    def neighbours_for(self, table: Table, settings: Settings) -> Neighbours | None:
        """The stored neighbours, if they are the very ones that these settings would find."""
        same_options = replace(settings, method=self.settings.method) == self.settings
        usable = same_options and self.is_current(compared_table(table, settings))
        return self.content if usable and isinstance(self.content, Neighbours) else None

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in vars(self.content).values())

    def listing(self) -> Listing:
        return self.content.listing(self.table)


def store_neighbours(table: Table, settings: Settings, progress: Progress = UNWATCHED) -> Stored:
    """The neighbours that the method uses: of the columns for `items`, and otherwise of the rows."""
    start = perf_counter()
    neighbours = find_neighbours(table, settings, progress)
    return Stored(
        compared_table(table, settings),
        settings,
        settings.neighbours or neighbours.index.shape[1],
        neighbours,
        perf_counter() - start,
    )


def store_lists(table: Table, settings: Settings, length: int, progress: Progress = UNWATCHED) -> Stored:
    start = perf_counter()
    recommender = recommender_for_everyone(table, settings, progress.part(0, 0.4))
    progress.update(message="Making every list")
    lists = top_lists(recommender, np.arange(len(table.rows)), length, progress.part(0.4, 1))
    return Stored(table, settings, length, lists, perf_counter() - start)
