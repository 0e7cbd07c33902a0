"""How quickly recommendations are made, in the engine and on screen."""

from functools import partial

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks import inputs
from benchmarks.harness import isolated, timed
from cintel_engine.edits import set_cells
from cintel_engine.project import Project
from cintel_engine.recommend.lists import top_lists
from cintel_engine.recommend.methods import make_recommender
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.suggestions import suggest


def run(report):
    table = inputs.ratings()
    ours, _ = timed(partial(fit_and_list, table))
    peer, _ = timed(partial(als_fit_and_list, table))
    report.ratio("1M ratings: fit, then top 10 for everyone", ours, "implicit ALS (32 factors)", peer, 2)
    (waits, stall), _ = isolated(on_screen)
    for job, seconds in waits.items():
        report.time(f"1M ratings: rate an item → new list on screen, {job}", seconds, 0.1)
    report.time("Longest stall of the window meanwhile, fitting included", stall, 0.05)
    (fit, query), peak = isolated(largest)
    report.time("32M ratings: fit", fit)
    report.time("32M ratings: rate an item → new list", query)
    report.memory("32M ratings: peak, table included", peak, 4e9)


def fit_and_list(table):
    return top_lists(make_recommender(table, Settings()), np.arange(len(table.rows)), 10)


def als_fit_and_list(table):
    from implicit.als import AlternatingLeastSquares

    ratings = csr_matrix(table.by_row, dtype=np.float32)
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors=32, regularization=10, alpha=2, random_state=0)
        model.fit(ratings, show_progress=False)
        return model.recommend(np.arange(ratings.shape[0]), ratings, N=10)


def on_screen():
    """The median wait from an edit to the painted list and its reasons, and the longest stall."""
    from benchmarks.driver import driven_window
    from cintel_gui.document import Focus

    table, waits = inputs.ratings(), {}
    by_activity = np.argsort(np.diff(table.by_row.indptr))
    people = {"median person": by_activity[len(by_activity) // 2], "busiest person": by_activity[-1]}
    with driven_window("recommendations") as driver:
        document, page = driver.window.document, driver.window.tab("recommendations").suggestions_page

        def rate():
            page.list.rated.emit(document.focus.name, page.list.current_name, 4.0)

        driver.step("Fit", partial(document.load, Project.of("Ratings", table)))
        for method in Method:
            for who, row in people.items():
                driver.step("Choose a method", page.method_bar.buttons[method].click)
                driver.step("Choose a person", partial(document.set_focus, Focus(table.rows[row])))
                waits[f"{method}, {who}"] = np.median([driver.step("Rate", rate).seconds for _ in range(7)])
        return waits, max(step.stall for step in driver.steps)


def largest():
    table = inputs.ratings(200_000, 85_000, 32_000_000)
    fit, best = timed(partial(make_recommender, table, Settings()), repeats=1)

    def rate():
        return suggest(make_recommender(set_cells(table, [0], [0], [5]), Settings(), model=best.model), [0])

    return fit, timed(rate)[0]
