"""What a table holds, in a few figures."""

from dataclasses import dataclass

from cintel_engine.phrases import counted
from cintel_engine.table import Kind, Noun, Table


@dataclass(frozen=True)
class Summary:
    filled: int = 0
    low: float = 0.0
    high: float = 0.0
    is_counts: bool = False

    def strength(self, value: float) -> float:
        """Where a value lies in the table's range, from 0 to 1. A few huge counts do not pale the rest."""
        share = min(max((value - self.low) / (self.high - self.low), 0), 1) if self.high > self.low else 0.5
        return float(share ** (0.35 if self.is_counts else 1))


def summarise(table: Table) -> Summary:
    values, is_counts = table.by_row.data, table.kind is Kind.COUNTS
    if not len(values):
        return Summary(is_counts=is_counts)
    return Summary(len(values), float(values.min()), float(values.max()), is_counts)


def filled_text(table: Table, count: int) -> str:
    """As in "35 ratings", in the word that suits the table."""
    if table.kind is Kind.COUNTS:
        return counted(count, "non-zero cell")
    return counted(count, value_word(table))


def value_word(table: Table) -> str:
    return "rating" if Noun.PERSON in (table.row_noun, table.column_noun) else "value"
