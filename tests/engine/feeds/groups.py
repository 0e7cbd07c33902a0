"""The groups that the default clustering finds."""

from cintel_engine.cluster.analysis import build_tree, prepare
from cintel_engine.cluster.settings import default_settings


def default_groups(table, count=None):
    prepared = prepare(table, default_settings(table))
    tree, groups = build_tree(prepared), {}
    numbers = tree.cut(count or tree.suggested_count).tolist()
    for name, group in zip(prepared.table.rows, numbers, strict=True):
        groups.setdefault(group, set()).add(name)
    return {frozenset(names) for names in groups.values()}
