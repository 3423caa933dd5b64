import io

import pytest
from django.core.management import call_command


@pytest.fixture
def run(db, tmp_path):
    """Runs a command on a file with this content, and returns what it printed."""

    def run(command, content, *arguments):
        path = tmp_path / "file"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command(command, path, *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    return run
