"""The `grundy` command, which is also manage.py."""

import os
import sys
from io import TextIOWrapper
from typing import cast

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    # A terminal that cannot show a title must not stop the command that names it.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    execute_from_command_line(sys.argv)
