import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QFontDatabase

from cintel_engine.errors import Cancelled, FileError
from cintel_engine.progress import Progress
from cintel_engine.table import Table
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.export import save_figure
from cintel_gui.figures.sheet import LONGEST_SIDE, MOST_PIXELS, ExportOptions, image_sheet, paged_sheets
from tests.engine.files.saved_examples import disk_full_at
from tests.gui.figures.drawn import AWKWARD, blobs, chain, draw, figure_of, scene_of


def tree_of(rows):
    return scene_of(blobs(rows, 3), chain(rows)).figure(FigureKind.DENDROGRAM)


def labels_on(sheets):
    drawn = (draw(part, sheet.part_size).texts for sheet in sheets for part in sheet.parts)
    return [text for texts in drawn for text in texts if text.startswith("Row")]


@pytest.mark.parametrize("kind", FigureKind)
@pytest.mark.parametrize(("suffix", "format"), [(".jpg", "JPEG"), (".PNG", "PNG")])
def test_an_image_has_the_size_asked_for_on_white(tmp_path, kind, suffix, format):
    path = tmp_path / f"figure{suffix}"
    save_figure(figure_of(scene_of(blobs(12)), kind), path, ExportOptions(25.4, 12.7, dpi=100, title="Title"))
    with Image.open(path) as image:
        assert (image.format, image.mode, image.size) == (format, "RGB", (1000, 500))
        assert image.info["dpi"] == pytest.approx((100, 100), abs=0.01)
        assert image.getpixel((0, 0)) == (255, 255, 255)
        red, _, blue = np.asarray(image, int).reshape(-1, 3).T
    assert ((blue > 150) & (red < 70)).sum() > 20


def test_quality_changes_the_jpeg(tmp_path):
    for quality in (30, 95):
        save_figure(tree_of(10), tmp_path / f"{quality}.jpg", ExportOptions(quality=quality))
    assert (tmp_path / "30.jpg").stat().st_size < (tmp_path / "95.jpg").stat().st_size


def test_svg_holds_names_and_title_as_text(tmp_path):
    figure = figure_of(scene_of(blobs(names=AWKWARD)), FigureKind.HEATMAP)
    assert save_figure(figure, tmp_path / "a.svg", ExportOptions(title="<i>A</i> & B")) == ""
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    pieces = list(root.iter("{http://www.w3.org/2000/svg}text"))
    written = "".join(piece.text for piece in pieces)
    assert all(text in written for text in ("<i>A</i> & B", "two lines", *AWKWARD[1:5]))
    assert all(piece.get("font-family").endswith("sans-serif") for piece in pieces)


def test_an_svg_spends_under_two_bytes_on_a_cell(tmp_path):
    noise = np.random.default_rng(0).normal(size=(200, 2000))
    table = Table.from_dense(map(str, range(200)), map(str, range(2000)), noise)
    save_figure(figure_of(scene_of(table), FigureKind.HEATMAP), tmp_path / "a.svg", ExportOptions())
    assert noise.size < (tmp_path / "a.svg").stat().st_size < 2 * noise.size


def test_japanese_and_korean_are_not_drawn_as_boxes():
    if not QFontDatabase.families(QFontDatabase.WritingSystem.Korean):
        pytest.skip("needs a CJK font")
    names = ["日本", "東京", "한국", "서울"]
    images = [draw(scene_of(blobs(names=[name])).figure(FigureKind.DENDROGRAM)).image for name in names]
    assert len({bytes(image.constBits()) for image in images}) == 4


def test_a_pdf_has_pages_that_hold_every_label_once(tmp_path):
    figure = tree_of(300)
    sheets = paged_sheets(figure, ExportOptions())
    assert save_figure(figure, tmp_path / "a.pdf", ExportOptions()) == ""
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == len(sheets) > 3
    assert labels_on(sheets) == [f"Row {row}" for row in range(300)]
    assert sheets[0].size.height() < 1.5 * sheets[0].size.width()


@pytest.mark.parametrize(("rows", "how"), [(3000, "drawn at"), (8000, "columns"), (50_000, "one page")])
def test_a_tall_tree_is_fitted_and_the_user_is_told_how(rows, how):
    sheet = image_sheet(tree_of(rows), ExportOptions())
    assert how in sheet.notice
    assert ("is labelled" in sheet.notice) == (how == "one page")
    assert (
        sheet.pixels.height() <= LONGEST_SIDE and sheet.pixels.width() * sheet.pixels.height() <= MOST_PIXELS
    )
    assert sheet.dpi >= 72


def test_a_pdf_takes_one_page_if_every_label_fits_or_if_asked():
    small, large = (figure_of(scene_of(blobs(rows)), FigureKind.DENDROGRAM) for rows in (60, 600))
    report = ExportOptions(width_cm=16, height_cm=22)
    assert [sheet.notice for sheet in paged_sheets(small, report)] == [""]
    assert len(paged_sheets(large, report)) > 1
    (sheet,) = paged_sheets(large, replace(report, one_page=True))
    assert "is labelled" in sheet.notice


def test_a_tree_set_in_columns_keeps_every_label(monkeypatch):
    monkeypatch.setattr("cintel_gui.figures.sheet.LONGEST_SIDE", 3000)
    sheet = image_sheet(tree_of(400), ExportOptions())
    assert len(sheet.parts) > 1
    assert labels_on([sheet]) == [f"Row {row}" for row in range(400)]


def test_a_size_too_small_for_every_label_is_reported(tmp_path):
    assert "is labelled" in save_figure(tree_of(200), tmp_path / "a.png", ExportOptions(15, 10))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".svg", ".pdf"])
def test_cancelling_leaves_the_old_file(tmp_path, suffix):
    path, progress = tmp_path / f"old{suffix}", Progress()
    path.write_text("old")
    progress.cancel()
    with pytest.raises(Cancelled):
        save_figure(tree_of(10), path, ExportOptions(), progress)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("share", [0.1, 0.5, 0.98])
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".svg", ".pdf"])
def test_a_full_disk_leaves_the_old_file(tmp_path, suffix, share):
    path, figure = tmp_path / f"old{suffix}", tree_of(200)
    save_figure(figure, path, ExportOptions(dpi=100))
    old = path.read_bytes()
    with disk_full_at(int(share * len(old))), pytest.raises(FileError, match="could not be saved"):
        save_figure(figure, path, ExportOptions(dpi=100))
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, old)]


@pytest.mark.parametrize("suffix", [".png", ".svg"])
def test_a_figure_written_in_many_pieces_is_the_same(tmp_path, monkeypatch, suffix):
    figure, whole, pieced = tree_of(50), tmp_path / f"whole{suffix}", tmp_path / f"pieced{suffix}"
    save_figure(figure, whole, ExportOptions(dpi=100))
    monkeypatch.setattr("cintel_gui.figures.export.PIECE_BYTES", 37)
    save_figure(figure, pieced, ExportOptions(dpi=100))
    assert pieced.read_bytes() == whole.read_bytes()


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.jpg"):
        save_figure(tree_of(3), tmp_path / "a.gif", ExportOptions())


def test_no_display_is_needed(tmp_path):
    (tmp_path / "t.json").write_text('{"a": {"x": 1, "y": 2}, "b": {"x": 2, "y": 5}}')
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    code = (
        "from cintel_gui.cli import main; raise SystemExit(main(['cluster', 't.json', '--image', 't.jpg']))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=bare, check=True, capture_output=True)
    with Image.open(tmp_path / "t.jpg") as image:
        assert image.format == "JPEG"
