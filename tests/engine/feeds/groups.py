"""The groups that the default clustering finds."""

from cintel_engine.cluster.analysis import build_tree, prepare
from cintel_engine.cluster.settings import default_settings


def default_groups(table, count):
    prepared = prepare(table, default_settings(table))
    groups = {}
    for name, group in zip(prepared.table.rows, build_tree(prepared).cut(count).tolist(), strict=True):
        groups.setdefault(group, set()).add(name)
    return {frozenset(names) for names in groups.values()}
