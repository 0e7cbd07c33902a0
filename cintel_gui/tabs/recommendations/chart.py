"""A bar for each method's ranking quality, against the baseline."""

from PySide6.QtCore import QRectF, QSizeF

from cintel_engine.recommend.compare import BASELINE, Comparison
from cintel_engine.recommend.settings import Method
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Align, Canvas, faded
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.text import SMALL_SIZE, text_width


class QualityChart(Figure):
    def __init__(self, comparison: Comparison) -> None:
        self._results = comparison.results

    def natural_size(self) -> QSizeF:
        return QSizeF(640, 400)

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        style, results = canvas.style, self._results
        box = area.adjusted(max(text_width(result.label) for result in results) + 22, 34, -52, -28)
        scale = Scale(0, max(result.quality.ndcg for result in results) or 1, box.left(), box.right())
        title = "Hidden favourites found (nDCG at 10, higher is better)"
        canvas.text(area.left() + 12, area.top() + 16, title, bold=True, width=area.width() - 24)
        for x, text in scale.ticks():
            canvas.rules([x, box.top(), x, box.bottom()], style.grid)
            canvas.text(x, box.bottom() + 12, text, style.muted, align=Align.CENTRE, size=SMALL_SIZE)
        colours: dict[str, str] = {
            Method.BEST: style.accent,
            BASELINE: style.muted,
            Method.PEOPLE: style.group(1),
            Method.ITEMS: style.group(2),
        }
        step = box.height() / len(results)
        for place, result in enumerate(results):
            y, end = box.top() + (place + 0.5) * step, scale.at(result.quality.ndcg)
            if result.method == BASELINE:
                canvas.lines([end, box.top(), end, box.bottom()], faded(style.muted, 0.7), dashed=True)
            canvas.text(box.left() - 8, y, result.label, align=Align.END)
            canvas.boxes(
                [box.left(), y - 0.33 * step, max(end - box.left(), 1), 0.66 * step], colours[result.method]
            )
            canvas.text(end + 6, y, f"{result.quality.ndcg:.3f}", size=SMALL_SIZE)
