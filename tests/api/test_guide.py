"""Runs the guide's own commands, as they stand in the docs."""

import json
import os
import re
import shlex
import shutil
import subprocess
import textwrap
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.api.clients import ids

GUIDE = Path(__file__).parents[2] / "docs" / "api.md"


def test_five_calls_lead_from_a_new_key_to_a_personal_shelf(live_server):
    if not shutil.which("curl"):
        pytest.skip("curl is not on the PATH")
    setting_up, *calls = re.findall(r"```sh\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    output = StringIO()
    call_command(*shlex.split(re.search(r"\(grundy (.*) \| tail", setting_up)[1]), stdout=output)
    shell = {
        "PATH": os.environ["PATH"],
        "API": f"{live_server.url}/api/v1",
        "KEY": output.getvalue().splitlines()[-1],
    }

    def run(call):
        program, *arguments = call.split()
        if program == "grundy":
            return call_command(*arguments, stdout=output)
        done = subprocess.run(textwrap.dedent(call), shell=True, env=shell, capture_output=True)
        return json.loads(done.stdout)

    assert "".join(calls).count("curl ") == 5
    books, sales, _, rating, shelf, home = map(run, calls)
    assert (books["added"], sales["added"], rating["stars"]) == (3, 3, 5)
    assert ids(shelf["results"]) == ["earthsea", "emma"]
    assert shelf["results"][0]["book"]["offer"]["sku"] == "EAR-PB"
    assert ids(home["shelves"][0]["results"])[0] == "earthsea"
