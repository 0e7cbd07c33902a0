"""What the user chose for a table, as the project keeps it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from cintel_engine.cluster.settings import ClusterSettings, Linkage, Scaling
from cintel_engine.errors import CintelError
from cintel_engine.similarity.measures import Measure
from cintel_gui.figures.clusters.kinds import FigureKind


@dataclass(frozen=True)
class Choices:
    columns: bool = False
    settings: ClusterSettings | None = None
    """None follows the table's defaults."""
    count: int | None = None
    """None takes the suggested number of groups."""
    cut: float | None = None
    kind: FigureKind = FigureKind.DENDROGRAM
    column_tree: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(values: Mapping[str, Any]) -> Choices:
        """Choices that this version cannot read give way to the defaults."""
        try:
            return Choices(
                bool(values["columns"]),
                _settings(values["settings"]) if values["settings"] else None,
                max(int(values["count"]), 1) if values["count"] else None,
                None if values["cut"] is None else float(values["cut"]),
                FigureKind(values["kind"]),
                bool(values["column_tree"]),
            )
        except (CintelError, KeyError, TypeError, ValueError):
            return Choices()


def _settings(values: Mapping[str, Any]) -> ClusterSettings:
    kinds = {"measure": Measure, "scaling": Scaling, "linkage": Linkage}
    known = {each.name: values[each.name] for each in fields(ClusterSettings) if each.name in values}
    known.update({name: kind(values[name]) for name, kind in kinds.items()})
    return ClusterSettings(**known)
