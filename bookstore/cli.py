"""The `grundy` command, which is also manage.py."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import TextIOWrapper
from typing import cast

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line
from django.db import DatabaseError

from bookstore.core.errors import Refusal


def main() -> None:
    settings = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    # A terminal that cannot show a title must not stop the command that names it.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    with errors_as_messages():
        import_module(settings)  # Django would put a wrong setting aside, and fail later.
        execute_from_command_line(sys.argv)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Ends the process without a traceback for what whoever runs it can put right."""
    if "--traceback" in sys.argv:
        yield
        return
    try:
        yield
    except (CommandError, ImproperlyConfigured, Refusal) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(f"The database could not be used: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. It is safe to run the command again.")
    except _bucket_errors() as error:
        sys.exit(f"The bucket could not be used: {error}")


def _bucket_errors() -> tuple[type[Exception], ...]:
    # Only a shop with a bucket has loaded boto.
    boto = sys.modules.get("botocore.exceptions")
    return (boto.BotoCoreError, boto.ClientError) if boto else ()
