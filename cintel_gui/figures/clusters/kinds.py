"""The figures of an analysis. Free of Qt, so that the command line can list them without loading it."""

from enum import StrEnum


class FigureKind(StrEnum):
    """The command line goes by the names, and project files by the values."""

    DENDROGRAM = "tree"
    HEATMAP = "heatmap"
    CIRCULAR = "circle"
    MAP = "map"
    KCHART = "kchart"

    @property
    def label(self) -> str:
        return {"heatmap": "Heat Map", "kchart": "Choose k"}.get(self, self.capitalize())

    @property
    def needs_tree(self) -> bool:
        return self in (FigureKind.DENDROGRAM, FigureKind.CIRCULAR)
