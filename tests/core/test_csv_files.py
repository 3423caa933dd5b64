import os

import pytest

from bookstore.core.errors import Refusal
from bookstore.core.tables.writing import write_csv


def rows_until(error):
    yield from [["new"]] * 5000
    raise error


@pytest.mark.parametrize("error", [KeyboardInterrupt, Refusal])
@pytest.mark.parametrize("before", [{}, {"out.csv": "yesterday's"}])
def test_an_export_that_stops_leaves_the_folder_as_it_was(tmp_path, error, before):
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(error):
        write_csv(tmp_path / "out.csv", ["title"], rows_until(error))
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == before


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "out.csv").touch(mode=0o600)
    write_csv(path, ["title"], [["Emma"]])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("title\nEmma\n", 0o600)


def test_an_export_can_go_down_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe, os.fdopen(writing, "w"):
        write_csv(f"/dev/fd/{writing}", ["title"], [["Emma"]])
        assert pipe.readline() == "title\n"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"nowhere/out\.csv"):
        write_csv(tmp_path / "nowhere" / "out.csv", ["title"], [])
