from hypothesis import given
from hypothesis import strategies as st

from cintel_gui.document import Document
from tests.engine.files.saved_examples import QUICK, contents, edited, projects


@QUICK
@given(projects(), st.data())
def test_any_run_of_edits_undoes_to_the_start(project, data):
    document, states = Document(project), []
    for _ in range(data.draw(st.integers(1, 8))):
        states.append(contents(document.project))
        document.edit("Edit", lambda table: data.draw(edited(table)))
    while states:
        document.undo_stack.undo()
        assert contents(document.project) == states.pop()
    assert not document.modified
