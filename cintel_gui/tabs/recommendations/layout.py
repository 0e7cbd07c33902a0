"""Shorthand for this tab's rows and columns of widgets."""

from collections.abc import Mapping

from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

from cintel_engine.listing import Listing
from cintel_engine.table import Table
from cintel_gui import theme


def row(*widgets: QWidget | None, grow: QWidget | None = None) -> QWidget:
    """None is a gap that takes the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, QWidget(), widgets, grow, 0)


def column(*widgets: QWidget, grow: QWidget | None = None) -> QWidget:
    return _box(QBoxLayout.Direction.TopToBottom, QWidget(), widgets, grow, 0)


def fill(holder: QWidget, *widgets: QWidget, grow: QWidget | None = None, margin: int = 0) -> None:
    """Make `holder` a column."""
    _box(QBoxLayout.Direction.TopToBottom, holder, widgets, grow, margin)


def fill_page(page: QWidget, *widgets: QWidget, grow: QWidget) -> None:
    fill(page, *widgets, grow=grow, margin=theme.MARGIN)


def side_by_side(left: QWidget, right: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.MARGIN + theme.SPACING)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setSizes([5500, 4500])
    return splitter


def titled(listing: Listing) -> Listing:
    return {heading.capitalize(): values for heading, values in listing.items()}


def axis_labels(table: Table) -> Mapping[bool, str]:
    """By whether the table is turned."""
    return {False: str(table.row_noun), True: str(table.column_noun)}


def _box(
    direction: QBoxLayout.Direction,
    holder: QWidget,
    widgets: tuple[QWidget | None, ...],
    grow: QWidget | None,
    margin: int,
) -> QWidget:
    layout = QBoxLayout(direction, holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(theme.SPACING)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget, int(widget is grow))
    return holder
