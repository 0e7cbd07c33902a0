import csv

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine.errors import FileError, TooLargeError
from cintel_engine.files.formula_guard import guard, unguard
from cintel_engine.files.listings import write_listing
from tests.engine.files.saved_examples import QUICK

LISTING = {
    "name": ["=1+1", 'Zoë, "Z"', "007"],
    "score": np.array([0.1 + 0.2, np.nan, -1]),
    "shared": np.array([3, 0, 5]),
}


@QUICK
@given(st.lists(st.text("'=+-@\t\r\na$1", max_size=4)))
def test_the_guard_disarms_formulas_and_comes_off_exactly(names):
    guarded = guard(pl.Series(names, dtype=pl.String))
    assert not any(name.startswith(tuple("=+-@\t\r")) for name in guarded)
    assert unguard(guarded).to_list() == names


def test_csv_has_full_precision_and_no_formulas(tmp_path):
    write_listing(LISTING, tmp_path / "list.csv")
    with (tmp_path / "list.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["name", "score", "shared"],
            ["'=1+1", "0.30000000000000004", "3"],
            ['Zoë, "Z"', "", "0"],
            ["007", "-1", "5"],
        ]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_listing(LISTING, tmp_path / "list.XLSX")
    sheet = openpyxl.load_workbook(tmp_path / "list.XLSX").active
    assert list(sheet.values)[1:] == [("=1+1", 0.1 + 0.2, 3), ('Zoë, "Z"', None, 0), ("007", -1, 5)]
    assert sheet["A2"].data_type == "s"


@pytest.mark.parametrize("listing", [{"score": np.zeros(1_048_576)}, {"name": ["🎬" * 20_000]}])
def test_what_a_sheet_cannot_hold_is_refused_not_cut(tmp_path, listing):
    with pytest.raises(TooLargeError, match="Excel"):
        write_listing(listing, tmp_path / "list.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.csv"):
        write_listing(LISTING, tmp_path / "list.doc")
