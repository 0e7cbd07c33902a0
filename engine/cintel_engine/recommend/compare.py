"""Which method suits this table, and whether to store neighbours or finished lists."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.listing import Listing
from cintel_engine.phrases import counted
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.evaluation import Exam, MostRated, Quality
from cintel_engine.recommend.holdout import LIST_LENGTH, leads
from cintel_engine.recommend.learning.model import can_learn_from
from cintel_engine.recommend.lists import Lists, top_lists
from cintel_engine.recommend.methods import find_neighbours, make_recommender
from cintel_engine.recommend.scale import has_ratings
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.stored import store_lists, store_neighbours
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.neighbours import Neighbours
from cintel_engine.table import Table

BASELINE = "most-rated"
NEIGHBOUR_COUNTS = (5, 20, 50, None)
STORED_NEIGHBOURS = 5
MOST_RATINGS = 2_000_000
MOST_LINES = 20_000
MOST_JUDGED = 3000
_FEWEST_FOR_A_VERDICT = 20
_TIMED_QUERIES = 9


@dataclass(frozen=True)
class Result:
    method: str
    neighbours: int | None
    quality: Quality
    seconds: float
    """To prepare, and make the lists of everyone judged."""

    @property
    def name(self) -> str:
        return f"{self.method}-{self.neighbours}" if self.neighbours else self.method

    @property
    def label(self) -> str:
        label = self.method.replace("-", " ").capitalize()
        is_classic = self.method in (Method.PEOPLE, Method.ITEMS)
        return f"{label}, {self.neighbours or 'all'} neighbours" if is_classic else label


@dataclass(frozen=True)
class Cost:
    """Of one way to answer "what is this person's list?"."""

    method: Method
    stored: str
    build_seconds: float
    size: int
    query_seconds: float


@dataclass(frozen=True)
class Comparison:
    table: Table
    results: tuple[Result, ...]
    costs: tuple[Cost, ...]
    verdict: str
    procedure: str

    def listing(self) -> Listing:
        figures = ("ndcg", "precision", "recall", "rmse", "coverage")
        return {
            "method": [result.name for result in self.results],
            **{
                name: np.array([getattr(result.quality, name) for result in self.results]) for name in figures
            },
            "seconds": np.array([result.seconds for result in self.results]),
        }

    def cost_listing(self) -> Listing:
        return {
            "method": [str(cost.method) for cost in self.costs],
            "stored": [cost.stored for cost in self.costs],
            "build_seconds": np.array([cost.build_seconds for cost in self.costs]),
            "bytes": np.array([cost.size for cost in self.costs]),
            "query_seconds": np.array([cost.query_seconds for cost in self.costs]),
        }

    def readable_costs(self) -> Listing:
        """`cost_listing` in units for the eye."""
        return {
            "Method": [f"{cost.method.label}, storing {cost.stored}" for cost in self.costs],
            "Build (s)": [cost.build_seconds for cost in self.costs],
            "Size (kB)": [cost.size / 1000 for cost in self.costs],
            "Query (ms)": [cost.query_seconds * 1000 for cost in self.costs],
        }

    @property
    def storage_verdict(self) -> str:
        _, neighbours, lists = self.costs[:3]
        return (
            "Store lists if ratings seldom change, and otherwise neighbours. With the people formula, "
            f"lists of {LIST_LENGTH} answer {neighbours.query_seconds / lists.query_seconds:,.0f}× as fast "
            f"as {STORED_NEIGHBOURS} neighbours, for {lists.build_seconds / neighbours.build_seconds:,.1f}× "
            f"the build time and {lists.size / max(neighbours.size, 1):,.1f}× the size."
        )


def compare_methods(
    table: Table, measure: Measure | None = None, seed: int = 0, progress: Progress = UNWATCHED
) -> Comparison:
    sample = _manageable(table, seed, progress)
    exam = Exam.of(sample, seed, MOST_JUDGED)
    classic = [Settings(method, measure) for method in (Method.PEOPLE, Method.ITEMS)]
    entrants = [Settings(measure=measure), None]
    entrants += [replace(settings, neighbours=count) for settings in classic for count in NEIGHBOUR_COUNTS]
    steps = len(entrants) + len(classic)
    parts = (progress.part(at / steps, (at + 1) / steps) for at in range(steps))
    results = tuple(_examine(exam, settings, next(parts)) for settings in entrants)
    costs = tuple(cost for settings in classic for cost in _costs(exam, settings, next(parts)))
    procedure = (
        f"A fifth of {counted(sample.by_row.nnz, 'rating')} was hidden at random"
        f"{'' if sample is table else ', in a sample of this large table'}. "
        f"Each method made a top {LIST_LENGTH} for {table.row_noun.counted(len(exam.people))} from the rest, "
        "and scored for each hidden favourite that it listed."
    )
    return Comparison(table, results, costs, _verdict(exam, results), procedure)


def _manageable(table: Table, seed: int, progress: Progress) -> Table:
    """A large table's random rows and most rated columns."""
    if table.by_row.nnz <= MOST_RATINGS and max(table.shape) <= MOST_LINES:
        return table
    rows = np.random.default_rng(seed).permutation(len(table.rows))[:MOST_LINES]
    rows = rows[: np.searchsorted(np.cumsum(np.diff(table.by_row.indptr)[rows]), MOST_RATINGS) + 1]
    flipped = table.take_rows(np.sort(rows)).transposed()
    progress.check()
    columns = np.argsort(-np.diff(flipped.by_row.indptr), kind="stable")[:MOST_LINES]
    return flipped.take_rows(np.sort(columns)).transposed()


def _examine(exam: Exam, settings: Settings | None, progress: Progress) -> Result:
    """No settings is the baseline."""
    start, table = perf_counter(), exam.known
    if settings is None:
        quality = exam.grade(MostRated(table, has_ratings(table)), progress)
        return Result(BASELINE, None, quality, perf_counter() - start)
    progress.update(0, f"Trying the {settings.method} method")
    neighbours = None
    if settings.neighbours and settings.method is Method.ITEMS:
        neighbours = find_neighbours(table, settings, progress.part(0, 0.5))
    recommender = make_recommender(table, settings, progress.part(0, 0.5), neighbours=neighbours)
    quality = exam.grade(recommender, progress.part(0.5, 1))
    return Result(settings.method, settings.neighbours, quality, perf_counter() - start)


def _costs(exam: Exam, settings: Settings, progress: Progress) -> list[Cost]:
    table, settings = exam.known, replace(settings, neighbours=STORED_NEIGHBOURS)
    progress.update(0, "Timing stored results")
    neighbours = store_neighbours(table, settings, progress.part(0, 0.3))
    lists = store_lists(table, settings, LIST_LENGTH, progress.part(0.3, 1))
    assert isinstance(neighbours.content, Neighbours) and isinstance(lists.content, Lists)
    live = make_recommender(table, settings)
    ahead = make_recommender(table, settings, neighbours=neighbours.content)
    people, watch = exam.people[:_TIMED_QUERIES], progress.part(1, 1)
    live_time = _query_time(lambda row: top_lists(live, np.array([row]), LIST_LENGTH, watch), people)
    ahead_time = _query_time(lambda row: top_lists(ahead, np.array([row]), LIST_LENGTH, watch), people)
    return [
        Cost(settings.method, "nothing", 0.0, 0, live_time),
        Cost(settings.method, "neighbours", neighbours.seconds, neighbours.size, ahead_time),
        Cost(settings.method, "lists", lists.seconds, lists.size, _query_time(lists.content.of_row, people)),
    ]


def _query_time(query: Callable[[int], Lists], people: Ints) -> float:
    times = []
    for row in people.tolist():
        start = perf_counter()
        query(row)
        times.append(perf_counter() - start)
    return float(np.median(times))


def _verdict(exam: Exam, results: tuple[Result, ...]) -> str:
    """Best stays the advice unless another method leads it by more than chance would."""
    if len(exam.people) < _FEWEST_FOR_A_VERDICT or not can_learn_from(exam.known):
        return "Keep Best. With so few ratings, the differences between the methods are mostly chance."
    best, baseline, *formulas = results
    rival = max(formulas, key=lambda result: result.quality.ndcg)
    figures = (
        f"nDCG is {best.quality.ndcg:.3f} for Best, {baseline.quality.ndcg:.3f} for Most rated, and "
        f"{rival.quality.ndcg:.3f} for the leading classic method ({rival.label})."
    )
    if _clearly_leads(rival, best):
        return f"Use {rival.label}: it finds more of the hidden favourites. {figures}"
    if not _clearly_leads(best, baseline):
        return f"Use Best, though here it is not clearly better than one list for everyone. {figures}"
    return f"Use Best. {figures}"


def _clearly_leads(first: Result, second: Result) -> bool:
    return leads(first.quality.gains, second.quality.gains, standard_errors=2)
