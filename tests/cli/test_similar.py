import subprocess
import sys

import pytest

from cintel_resources import SAMPLES

CRITICS = SAMPLES / "critics.json"


def test_one_persons_matches_at_full_precision(cintel):
    outcome = cintel("similar", CRITICS, "Jack Matthews", "--measure", "euclidean", "--top", 2)
    assert outcome.out.splitlines() == [
        "name,match,score,shared",
        "Jack Matthews,Gene Seymour,0.8,5",
        "Jack Matthews,Lisa Rose,0.21052631578947367,5",
    ]


def test_everyones_lists_for_columns(cintel):
    rows = cintel("similar", CRITICS, "--columns", "--top", 1).rows
    assert len(rows) == 6
    assert {row["name"]: row["match"] for row in rows}["Superman Returns"] == "You, Me and Dupree"


def test_the_minimum_overlap_can_be_set(cintel):
    rows = cintel("similar", CRITICS, "--min-shared", 6, "Lisa Rose").rows
    assert {row["match"] for row in rows} == {"Gene Seymour", "Mick LaSalle"}


def test_no_list_on_movielens_rests_on_a_few_shared_films(cintel, shared_data):
    outcome = cintel("similar", shared_data / "ml-latest-small" / "ratings.csv", "--top", 1)
    assert len(outcome.rows) > 600
    assert min(int(row["shared"]) for row in outcome.rows) >= 5
    assert "--min-shared" in outcome.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["similar", CRITICS, "Nobody"], "no person called “Nobody”"),
        (["similar", "absent.csv"], "absent.csv"),
        (["similar", CRITICS, "--top", "0"], "whole number"),
        (["simlar"], "neither a file nor one of the commands"),
    ],
)
def test_bad_input_gets_one_clear_message(cintel, words, message):
    outcome = cintel(*words)
    assert outcome.status != 0
    assert outcome.out == ""
    assert message in outcome.err


def test_a_small_table_needs_none_of_the_slow_libraries():
    script = (
        f"import sys, cintel_gui.cli as cli; cli.main(['similar', {str(CRITICS)!r}]); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "numpy" in loaded
    assert not {"numba", "polars", "PySide6"} & set(loaded)
