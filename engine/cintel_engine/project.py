"""Everything that a user keeps: named tables, the feed list and settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from cintel_engine.feeds.model import Feed
from cintel_engine.table import Table

CLUSTERING, GROUP_NAMES = "clustering", "names"
"""The section of the settings, and the setting in it, that hold the names that the user gave to groups."""


@dataclass(frozen=True, eq=False)
class Project:
    tables: Mapping[str, Table]
    current: str
    feeds: tuple[Feed, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    """JSON values, as `{table name: {section: {setting: value}}}`."""

    @staticmethod
    def of(name: str, table: Table) -> Project:
        return Project({name: table}, name)

    @staticmethod
    def empty() -> Project:
        return Project.of("Ratings", Table.from_dict({}))

    @property
    def table(self) -> Table:
        return self.tables[self.current]

    @property
    def group_names(self) -> dict[str, dict[str, str]]:
        """By table, then by a key made from a group's members. Unlike other settings, they count as edits."""
        found = {
            name: self.settings.get(name, {}).get(CLUSTERING, {}).get(GROUP_NAMES) for name in self.tables
        }
        return {
            table: {key: str(name) for key, name in names.items()}
            for table, names in found.items()
            if names and isinstance(names, dict)
        }

    def with_group_names(self, names: Mapping[str, str]) -> Project:
        """Replace those of the current table."""
        section = self.settings.get(self.current, {}).get(CLUSTERING, {})
        return self.with_settings(CLUSTERING, {**section, GROUP_NAMES: dict(names)})

    def with_table(self, name: str, table: Table) -> Project:
        """Add or replace a table, and make it the current one."""
        return replace(self, tables={**self.tables, name: table}, current=name)

    def without_table(self, name: str) -> Project:
        tables = {other: table for other, table in self.tables.items() if other != name}
        settings = {other: values for other, values in self.settings.items() if other != name}
        current = next(iter(tables)) if self.current == name else self.current
        return replace(self, tables=tables, current=current, settings=settings)

    def with_table_renamed(self, old: str, new: str) -> Project:
        def renamed(named: Mapping[str, Any]) -> dict[str, Any]:
            return {new if name == old else name: value for name, value in named.items()}

        current = new if self.current == old else self.current
        return replace(self, tables=renamed(self.tables), current=current, settings=renamed(self.settings))

    def with_settings(self, section: str, values: Mapping[str, Any]) -> Project:
        """Replace a section of the current table's settings."""
        sections = {**self.settings.get(self.current, {}), section: dict(values)}
        return replace(self, settings={**self.settings, self.current: sections})
