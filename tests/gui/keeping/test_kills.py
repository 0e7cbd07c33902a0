from benchmarks.kills import kill_while_saving


def test_kills_damage_no_file_and_lose_no_saved_edit(tmp_path):
    tally = kill_while_saving(tmp_path, kills=4)
    assert (tally["kills"], tally["damaged"], tally["lost"]) == (4, 0, 0)
