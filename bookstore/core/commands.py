"""What Grundy's management commands share."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressDisplay

from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress


class ShopCommand(BaseCommand):
    """Works in a new data folder, and reports what went wrong as a message, not a traceback."""

    # The checks load every view, which takes longer than most commands do.
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate_if_needed()
            return super().execute(*args, **options)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error

    @contextmanager
    def progress_bar(self) -> Iterator[Progress]:
        """A bar on the terminal; nothing when the output goes to a file."""
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
        )
        with ProgressDisplay(
            *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
        ) as display:
            task = display.add_task("Starting", total=1)
            yield lambda stage, done: display.update(task, description=stage, completed=done)


def migrate_if_needed() -> None:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)
