"""From a sheet to a table."""

from itertools import islice

from cintel_engine.files.reading.cell_reader import CellReader
from cintel_engine.files.reading.grid import read_grid
from cintel_engine.files.reading.numbers import shortened
from cintel_engine.files.reading.options import Layout, ReadOptions, Role
from cintel_engine.files.reading.pairs import read_pairs
from cintel_engine.files.reading.plan import Plan, column_name, make_plan
from cintel_engine.files.reading.result import Faults, Notes, ReadError
from cintel_engine.files.reading.sheet import Sheet
from cintel_engine.files.reading.source import Source
from cintel_engine.files.reading.titles import with_titles
from cintel_engine.files.reading.vocabulary import Meaning, suggested_number
from cintel_engine.phrases import counted, listed
from cintel_engine.progress import Progress
from cintel_engine.table import Table

PREVIEW_ROWS = 100


def interpret(sheet: Sheet, source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    notes.see(separator=sheet.separator)
    plan = make_plan(sheet, options, progress)
    _show(plan, sheet, notes)
    if plan.doubt:
        raise plan.doubt
    _note_left_out(plan, sheet.unit, options, notes)
    faults = Faults()
    read = read_pairs if plan.layout is Layout.PAIRS else read_grid
    table = read(sheet, plan, CellReader(sheet, plan, faults), options, notes, progress.part(0, 0.97))
    notes.see(words={**{text: suggested_number(text) for text in faults.texts}, **notes.preview.words})
    faults.report(options.skip_bad_cells, notes)
    if not table.rows and plan.outline.headings[0] and plan.layout is Layout.GRID:
        raise ReadError("There are headings, but no rows under them.")
    if plan.layout is Layout.GRID:
        return table
    titled = with_titles(table, source, notes, progress.part(0.97, 1)) if options.tidy else table
    if titled is table:
        _note_assumed_roles(plan, options, notes)
    return titled


def _show(plan: Plan, sheet: Sheet, notes: Notes) -> None:
    outline = plan.outline
    notes.see(
        decimal=plan.decimal,
        first_line=None if sheet.has_header else outline.first_line,
        header=None if sheet.has_header else outline.header,
        layout=Layout.LISTS if len(plan.having(Role.ITEM)) > 1 else plan.layout,
        headings=list(map(column_name, plan.columns)),
        roles=plan.roles,
        rows=dict(islice(outline.rows.items(), PREVIEW_ROWS)),
        words=plan.words,
        top_rating=plan.service.top_rating if plan.service else None,
    )


def _note_assumed_roles(plan: Plan, options: ReadOptions, notes: Notes) -> None:
    """Item, person, rating looks just like person, item, rating."""
    people, items = plan.having(Role.NAME), plan.having(Role.ITEM)
    is_chosen = {Role.NAME, Role.ITEM} & set(options.roles.values())
    if len(items) > 1:
        notes.add("Each line was read as a name and then a list of items.")
    elif people and not (is_chosen or people[0].meaning or items[0].meaning):
        notes.add(
            f"No heading says which is which, so column {people[0].position + 1} was taken as the people "
            f"and column {items[0].position + 1} as the items.",
            loses=False,
            routine=True,
        )


def _note_left_out(plan: Plan, unit: str, options: ReadOptions, notes: Notes) -> None:
    outline = plan.outline
    if outline.skipped:
        lines = listed(list(map(str, outline.skipped)))
        notes.add(f"Left out as titles or notes: {unit}{'s' * (len(outline.skipped) > 1)} {lines}.")
    if plan.layout is Layout.PAIRS and not plan.having(Role.NAME):
        origin = f"{plan.service.name} export" if plan.service else "list"
        notes.add(
            f"Read as one person's {origin}, under the name “{options.person}”.", routine=bool(plan.service)
        )
    if not outline.header and plan.layout is Layout.GRID:
        notes.add("There is no header, so the columns were numbered.", loses=False)
    if options.words or options.transpose:
        notes.lossless = False
    unused = [each for each in plan.having(Role.UNUSED) if each.heading or not each.is_empty]
    if unused:
        routine = bool(plan.service) or all(each.is_time or each.meaning is Meaning.TIME for each in unused)
        names = listed([f"“{shortened(column_name(each), 40)}”" for each in unused])
        notes.add(f"Left out {counted(len(unused), 'column')}: {names}.", routine=routine)
