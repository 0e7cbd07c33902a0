"""The result on show, and how the user has cut, folded and selected it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from cintel_engine.arrays import Ints
from cintel_engine.cluster.tree import Tree
from cintel_gui.figures.clusters.marks import Marks
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.clusters.scene import Scene


class Exploration(QObject):
    changed = Signal()
    cut_moved = Signal()
    """The user moved the cut. `changed` follows."""
    revealed = Signal(int)
    """The views should bring this row into sight."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene: Scene | None = None
        self._collapsed: frozenset[int] = frozenset()

    def show(self, scene: Scene | None) -> None:
        if scene is None:
            self._collapsed = frozenset()
        self.scene = scene
        self.changed.emit()

    @property
    def tree(self) -> Tree | None:
        """With its flips. Groups come from the tree as it was built, so that a flip keeps their colours."""
        return self.scene.outline.branches.tree if self.scene and self.scene.outline.branches else None

    @property
    def order(self) -> Ints:
        """Every row, in the order shown."""
        assert self.scene
        return (self.tree or self.scene.result).order

    @property
    def selection(self) -> Ints:
        """In the order shown."""
        return self.order[self.scene.marks.selected[self.order]] if self.scene else np.empty(0, np.int64)

    @property
    def branch(self) -> int | None:
        """The smallest branch that holds the selection."""
        tree, rows = self.tree, self.selection
        if tree is None or not len(rows):
            return None
        return int(np.argmax((tree.start <= tree.start[rows[0]]) & (tree.stop >= tree.stop[rows[-1]])))

    @property
    def fork(self) -> int | None:
        """`branch`, unless it is a leaf."""
        branch = self.branch
        return branch if branch is not None and self.tree and branch >= self.tree.leaf_count else None

    @property
    def is_collapsed(self) -> bool:
        return self.fork in self._collapsed

    @property
    def is_partly_hidden(self) -> bool:
        return self.scene is not None and len(self.scene.outline) < len(self.order)

    def select(self, rows: Ints, toggle: bool = False) -> None:
        """With `toggle`, the rows join the selection, or leave it if they are all in it."""
        if self.scene:
            before = self.scene.marks.selected
            selected = before.copy() if toggle else np.zeros_like(before)
            selected[rows] = not (toggle and before[rows].all())
            self.show(self.scene.marked(selected=selected))

    def clear_selection(self) -> None:
        self.select(np.empty(0, np.int64))

    def reveal(self, row: int) -> None:
        """Select a row, and open whatever hides it."""
        if (tree := self.tree) and self.scene:
            place = tree.start[row]
            shut = {node for node in self._collapsed if tree.start[node] <= place < tree.stop[node]}
            is_outside = self.scene.outline.line_of(row) is None
            if shut or is_outside:
                self._collapsed -= shut
                self._arrange(top=tree.root if is_outside else None)
        self.select(np.array([row]))
        self.revealed.emit(row)

    def name_groups(self, names: Mapping[int, str]) -> None:
        if self.scene:
            self.show(self.scene.marked(names=names))

    def cut_at(self, height: float) -> None:
        if self.tree:
            self.cut_into(self.tree.count_at(height), height)

    def cut_into(self, count: int, height: float | None = None) -> None:
        if self.scene is None or not isinstance(tree := self.scene.result, Tree):
            return
        count, marks = min(max(count, 1), tree.leaf_count), self.scene.marks
        if count != marks.count:
            marks = Marks(tree.cut(count), count, marks.selected)
        self.scene = replace(
            self.scene, marks=marks, cut=tree.height_for(count) if height is None else height
        )
        self.cut_moved.emit()
        self.changed.emit()

    def select_parent(self) -> None:
        if self.tree and self.scene and (branch := self.branch) is not None:
            parent = self.tree.rows_under(self.tree.parent[branch])
            if len(parent) <= len(self.scene.outline.order):
                self.select(parent)

    def select_child(self) -> None:
        if self.tree and (fork := self.fork) is not None and not self.is_collapsed:
            self.select(self.tree.rows_under(self.tree.left[fork - self.tree.leaf_count]))

    def flip(self) -> None:
        if self.tree and (fork := self.fork) is not None:
            self._arrange(tree=self.tree.flipped(fork))

    def toggle_collapsed(self) -> None:
        if (fork := self.fork) is not None:
            self._collapsed ^= {fork}
            self._arrange()

    def focus(self) -> None:
        if self.scene and (fork := self.fork) is not None:
            self._collapsed -= {fork}
            self.scene = self.scene.unselected()
            self._arrange(top=fork)

    def show_whole_tree(self) -> None:
        if self.tree:
            self._collapsed = frozenset()
            self._arrange(top=self.tree.root)

    def parts(self) -> dict[str, Scene]:
        """What could be exported, by name, the part on show first."""
        if self.scene is None:
            return {}
        scene, labels, tree = self.scene.unselected(), self.scene.outline.labels, self.tree
        outlines = {"Whole figure": scene.outline}
        if tree and self.is_partly_hidden:
            outlines = {"Branches as shown": scene.outline, "Whole figure": Outline.of(labels, tree)}
        if tree and self.fork is not None:
            outlines["Selected branch"] = Outline.of(labels, tree, self.fork, self._collapsed)
        elif len(self.selection) > 1:
            outlines["Selection"] = Outline.flat(labels, self.selection)
        return {name: replace(scene, outline=outline) for name, outline in outlines.items()}

    def _arrange(self, tree: Tree | None = None, top: int | None = None) -> None:
        assert self.scene and self.scene.outline.branches
        labels, before = self.scene.outline.labels, self.scene.outline.branches
        outline = Outline.of(labels, tree or before.tree, before.top if top is None else top, self._collapsed)
        self.show(replace(self.scene, outline=outline))
