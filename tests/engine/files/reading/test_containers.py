"""Workbooks, Parquet, zips, titles from a second file, and the limits on each."""

import io
import zipfile

import openpyxl
import polars as pl
import pytest
import xlwt

from cintel_engine.errors import Cancelled, FileError, TooLargeError
from cintel_engine.files.reading import limits, workbook_sheet
from cintel_engine.files.reading.read import read_bytes, read_table
from cintel_engine.files.reading.result import BadCells, Question
from cintel_engine.progress import Progress

RATINGS = "userId,movieId,rating,timestamp\n1,2,4,964982703\n1,1,3,964982704\n2,9,5,964982705\n"
MOVIES = 'movieId,title,genres\n1,Emma (1996),A|B\n2,Emma (1996),A\n3,"Fly, The (1986)",C\n'
TITLED = {"1": {"Emma (1996)": 3, "Emma (1996) (2)": 4}, "2": {"9": 5}}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(data)
    return data.getvalue()


def ods(rows):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f'<office:spreadsheet><table:table table:name="One">{rows}</table:table></office:spreadsheet>'
        "</office:body></office:document-content>"
    )
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def ods_row(*cells, repeat=1):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    inner = "".join((text if isinstance(cell, str) else number).format(cell) for cell in cells)
    return f'<table:table-row table:number-rows-repeated="{repeat}">{inner}</table:table-row>'


def parquet(frame):
    data = io.BytesIO()
    frame.write_parquet(data)
    return data.getvalue()


def test_two_films_with_one_title_stay_two(read, tmp_path):
    (tmp_path / "movies.csv").write_text(MOVIES)
    reading = read(RATINGS, "ratings.csv")
    assert reading.table.to_dict() == TITLED
    assert reading.clean and not reading.lossless
    assert read(RATINGS, "ratings.csv", tidy=False).table.columns == ("2", "1", "9")


@pytest.mark.parametrize(
    ("name", "ratings", "catalogue", "titles"),
    [
        (
            "u.data",
            "7\t1\t3\t881250949\n7\t2\t4\t881250950\n",
            "u.item",
            "1|Misérables, Les (1995)|x||0|1\n2|Up (2009)|x||1|0\n",
        ),
        (
            "ratings.dat",
            "7::1::3::881250949\n7::2::4::881250950\n",
            "movies.dat",
            "1::Misérables, Les (1995)::A|B\n2::Up (2009)::A|B\n",
        ),
    ],
)
def test_older_movielens_forms(read, tmp_path, name, ratings, catalogue, titles):
    (tmp_path / catalogue).write_text(titles, "latin-1")
    assert read(ratings, name).table.to_dict() == {"7": {"Misérables, Les (1995)": 3, "Up (2009)": 4}}


def test_a_movielens_zip(read):
    files = {"ml/tags.csv": "a,b", "ml/ratings.csv": RATINGS, "ml/movies.csv": MOVIES, "ml/README.txt": "Hi"}
    assert read(zipped(files), "ml.zip").table.to_dict() == TITLED


def test_asks_which_file_of_a_zip(read):
    data = zipped({"a.csv": ",x\nAnn,1\n", "b.csv": ",x\nBen,2\n"})
    with pytest.raises(Question, match=r"a\.csv and b\.csv"):
        read(data, "two.zip")
    assert read(data, "two.zip", sheet="b.csv").table.rows == ("Ben",)


def test_a_workbook_keeps_text_as_text_and_numbers_whole(read):
    cells = {
        "B2": "Club",
        "B4": "Name",
        "C4": 1917,
        "D4": "Up",
        "B5": "007",
        "C5": 1e-12,
        "B6": 7,
        "D6": 0.123456789012,
    }
    reading = read(xlsx(Scores=cells), "club.xlsx")
    assert reading.table.to_dict() == {"007": {"1917": 1e-12}, "7": {"Up": 0.123456789012}}
    assert not reading.lossless
    with pytest.raises(BadCells, match=r"row 7.*four"):
        read(xlsx(Scores={**cells, "B7": "Cy", "D7": "four"}), "club.xlsx")


def test_a_workbook_of_excel_97(read):
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Scores")
    for row, cells in enumerate([["Name", "Alien", "Up"], ["Zoë", 4, 3.5], ["007", None, 2]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(data)
    assert read(data.getvalue()).table.to_dict() == {"Zoë": {"Alien": 4, "Up": 3.5}, "007": {"Up": 2}}


def test_a_large_workbook_reads_the_same_in_its_own_process(read, monkeypatch):
    monkeypatch.setattr(workbook_sheet, "_QUICK_BYTES", 0)
    assert read(xlsx(May={"B1": "x", "A2": "Ann", "B2": 1})).table.to_dict() == {"Ann": {"x": 1}}
    with pytest.raises(FileError, match="damaged"):
        read(zipped({"xl/workbook.xml": "<"}))


def test_asks_which_sheet(read):
    data = xlsx(May={"B1": "x", "A2": "Ann", "B2": 1}, June={"B1": "x", "A2": "Ben", "B2": 2})
    with pytest.raises(Question) as asked:
        read(data, "club.xlsx")
    assert asked.value.preview.sheets == ["May", "June"]
    assert read(data, "club.xlsx", sheet="june").table.to_dict() == {"Ben": {"x": 2}}


def test_open_document(read):
    data = ods(ods_row("Name", "Alien", "Up") + ods_row("Ann", 4, 3.5) + ods_row(repeat=1_000_000))
    assert read(data, "club.ods").table.to_dict() == {"Ann": {"Alien": 4, "Up": 3.5}}


def test_parquet_always_has_its_header(read):
    reading = read(parquet(pl.DataFrame({"user": ["Ann"], "item": ["Up"], "rating": [4]})), header=False)
    assert (reading.table.to_dict(), reading.preview.header) == ({"Ann": {"Up": 4}}, None)


def test_parquet_with_typed_columns(read):
    ratings = pl.Series([3.7, None], dtype=pl.Float32)
    frame = pl.DataFrame({"tags": [["a"], []], "rating": ratings, "item_id": [5, 6], "user_id": [1, 2]})
    assert read(parquet(frame), "r.parquet").table.to_dict() == {"1": {"5": 3.7}, "2": {}}


@pytest.mark.parametrize(
    "make",
    [
        lambda: zipped({"ratings.csv": b"0" * 60_000_000}),
        lambda: xlsx(Far={"A1": 1, "XFD1048576": 2}),
        lambda: ods(ods_row(1, 2, 3, repeat=900_000_000)),
        lambda: parquet(pl.DataFrame({"name": ["a" * 60_000_000], "x": [1]})),
        lambda: b"a" * (limits.LINE_CHARACTERS + 500_000),
        lambda: b"a," * (limits.COLUMNS + 1),
    ],
)
def test_refuses_what_is_past_a_limit(read, make):
    with pytest.raises(TooLargeError, match="limit"):
        read(make())


def test_parquet_is_measured_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "PARQUET_CELLS", 1000)
    with pytest.raises(TooLargeError, match="2,000 cells"):
        read(parquet(pl.DataFrame({"a": [0] * 1000, "b": [0] * 1000})))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "not a table"),
        (b"<!DOCTYPE html><p>Sign in</p>", "web page"),
        (b"PAR1 and no more", "Parquet"),
        (zipped({"a.csv": RATINGS})[:-30], "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (zipped({"photo.png": ""}), "no table"),
        (b'{"a": ' * 5000, "deeply"),
        (b'{"Ann": 4}', "not a table"),
        (b'{"Ann": {"a": 1},\n"Ben": {"a": "four"}}', "line 2.*four"),
    ],
    ids=range(10),
)
def test_names_what_is_wrong(read, content, cause):
    with pytest.raises(FileError, match=cause):
        read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in ((tmp_path / "gone.csv", "gone.csv"), (tmp_path, "folder")):
        with pytest.raises(FileError, match=cause):
            read_table(path)


def test_cancel():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        read_bytes("ratings.csv", RATINGS.encode(), progress=progress)
