"""The groups and the selection, which every view shows alike."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF

from cintel_engine.arrays import Flags, Ints
from cintel_gui.figures.canvas import Canvas
from cintel_gui.figures.style import Style
from cintel_gui.figures.text import LINE_HEIGHT, SMALL_SIZE, wrapped

KEY_WIDTH = 190


@dataclass(frozen=True, eq=False)
class Marks:
    groups: Ints
    """Each row's group, from 0."""
    count: int
    selected: Flags
    names: Mapping[int, str] = field(default_factory=dict)

    @staticmethod
    def of(groups: Ints) -> "Marks":
        return Marks(groups, int(groups.max()) + 1, np.zeros(len(groups), bool))

    def name(self, group: int) -> str:
        return self.names.get(group) or f"Group {group + 1}"

    def all_names(self) -> list[str]:
        return [self.name(group) for group in range(self.count)]

    def whole_group(self, rows: Ints) -> int | None:
        """The group whose members are exactly these rows."""
        if not len(rows):
            return None
        group = int(self.groups[rows[0]])
        is_member = self.groups == group
        return group if is_member.sum() == len(rows) and is_member[rows].all() else None

    def title(self, group: int) -> str:
        """With its number, so that colour is never the only clue."""
        return f"{group + 1}. {self.names[group]}" if group in self.names else self.name(group)

    def title_of_row(self, row: int) -> str:
        return self.title(int(self.groups[row]))


def by_colour(groups: Ints, style: Style) -> Iterator[tuple[str, Flags]]:
    """Each colour in use and where it is used, so that shapes can be drawn in batches."""
    shades = np.where(groups < 0, -1, groups % len(style.groups))
    for shade in np.flatnonzero(np.bincount(shades + 1)).tolist():
        yield style.group(shade - 1), shades == shade - 1


def paint_key(canvas: Canvas, area: QRectF, marks: Marks, groups: Ints) -> None:
    """The colours and names of these groups, as many as fit."""
    y = area.top() + LINE_HEIGHT
    most_lines = int(np.clip((area.height() / len(groups) - 10) // LINE_HEIGHT, 1, 3))
    for done, group in enumerate(groups.tolist()):
        lines = wrapped(marks.title(group), area.width() - 18, most_lines)
        if y + len(lines) * LINE_HEIGHT > area.bottom() - LINE_HEIGHT and done < len(groups) - 1:
            more = f"and {len(groups) - done:,} more"
            canvas.text(area.left() + 16, y, more, canvas.style.muted, size=SMALL_SIZE)
            return
        canvas.dots([area.left() + 6, y], canvas.style.group(group), 4.5)
        for line in lines:
            canvas.text(area.left() + 16, y, line, width=area.width() - 18, size=SMALL_SIZE)
            y += LINE_HEIGHT
        y += 5
