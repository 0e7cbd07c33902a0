"""Shorthand for this tab's rows and columns of widgets."""

from collections.abc import Iterable, Mapping

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from cintel_engine.listing import Listing
from cintel_engine.table import Table
from cintel_gui import theme


def row(*widgets: QWidget | None, grow: QWidget | None = None) -> QWidget:
    """None is a gap that takes the spare room."""
    holder = QWidget()
    _arrange(QHBoxLayout(holder), widgets, grow)
    return holder


def column(*widgets: QWidget, grow: QWidget | None = None) -> QWidget:
    holder = QWidget()
    fill(holder, *widgets, grow=grow)
    return holder


def fill(holder: QWidget, *widgets: QWidget, grow: QWidget | None = None) -> None:
    """Make `holder` a column."""
    _arrange(QVBoxLayout(holder), widgets, grow)


def fill_page(page: QWidget, *widgets: QWidget, grow: QWidget) -> None:
    _arrange(QVBoxLayout(page), widgets, grow, top=theme.MARGIN)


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


def _arrange(
    layout: QBoxLayout, widgets: Iterable[QWidget | None], grow: QWidget | None, top: int = 0
) -> None:
    layout.setContentsMargins(0, top, 0, 0)
    layout.setSpacing(theme.SPACING)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget, int(widget is grow))
