import hashlib
import os
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

import bookstore

# How the names begin of the variables that could tie a demo to a real shop.
_OF_A_REAL_SHOP = (
    *("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "CELERY_"),
    *("GRUNDY_S3_", "GRUNDY_SECRET_KEY", "GRUNDY_PUBLIC_URL", "GRUNDY_TRUSTED_PROXIES"),
)


class Command(BaseCommand):
    help = "Runs a demo shop in a data folder of its own: the starter shop, or goodbooks from DIR."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("goodbooks", metavar="DIR", nargs="?", type=Path)
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, goodbooks: Path | None, port: int, **options: Any) -> None:
        name, arguments = "starter", [str(port)]
        if goodbooks:
            folder = goodbooks.expanduser().resolve()
            if not folder.is_dir():
                raise CommandError(f"There is no folder {folder}.")
            name = f"goodbooks-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"
            arguments.append(str(folder))
        environment = {
            variable: value
            for variable, value in os.environ.items()
            if not variable.startswith(_OF_A_REAL_SHOP)
        }
        environment["GRUNDY_DATA_DIR"] = str(settings.DATA_DIR / "demos" / name)
        # Settings are read once, so the demo's need a new process.
        os.chdir(Path(bookstore.__file__).parent.parent)
        os.execve(sys.executable, [sys.executable, "-m", "bookstore.demo", *arguments], environment)
