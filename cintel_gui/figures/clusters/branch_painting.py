"""A dendrogram's lines, drawn at the resolution of the device."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Canvas
from cintel_gui.figures.clusters.marks import Marks, by_colour
from cintel_gui.figures.clusters.outline import Branches, runs

ROOMY_PITCH = 8
CROWDED = 1500


def paint_branches(
    canvas: Canvas, branches: Branches, places: Scale, heights: Scale, marks: Marks | None
) -> None:
    """Leaves run down the page; without `marks` the tree is that of the columns, and they run across."""
    elbows = branches.elbows(places.low, places.high, 2 / (places.pitch * canvas.detail))
    # Far-off ends would overflow the rasteriser, so they stop just out of sight.
    start, end = (np.maximum(heights.place(each), heights.end - 30) for each in (elbows.start, elbows.end))
    limits = places.start - 4, places.end + 4
    place, parent_place = (
        np.clip(places.place(each), *limits) for each in (elbows.place, elbows.parent_place)
    )
    stems = np.column_stack([start, place, end, place])
    bars = np.column_stack([start, parent_place, start, place])
    inside = np.flatnonzero((place > limits[0]) & (place < limits[1]))
    stems_kept, bars_kept = inside[telling(stems[inside], canvas.detail)], telling(bars, canvas.detail)
    ends = np.vstack([stems[stems_kept], bars[bars_kept]])
    if marks is None:
        canvas.rules(ends[:, [1, 0, 3, 2]], canvas.style.muted, 0.7)
        return
    owners = np.append(elbows.node[stems_kept], branches.tree.parent[elbows.node[bars_kept]])
    boxes = canvas.ruled(ends, 1.3 if places.pitch >= ROOMY_PITCH else 0.7)
    for colour, chosen in by_colour(branches.group_of(owners, marks), canvas.style):
        canvas.boxes(boxes[chosen], colour)


def telling(ends: Floats, detail: float) -> Ints:
    """Of the lines that end on the same pixel, only the longest can be seen."""
    if len(ends) < CROWDED:
        return np.arange(len(ends))
    pixels = np.round(ends * detail).astype(np.int64)
    pixels -= pixels.min()
    length = np.abs(pixels[:, :2] - pixels[:, 2:]).sum(axis=1)
    spot = pixels[:, 2] * (pixels.max() + 1) + pixels[:, 3]
    order = np.argsort(spot * (length.max() + 1) + length)
    return order[runs(spot[order])[1] - 1]
