"""The process that the `demo` command becomes, once it has chosen the demo's data folder."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import django
from django.core.management import call_command

from bookstore.cli import errors_as_messages
from bookstore.core.processes import CONTEXT


def main(port: int, goodbooks: Path | None) -> None:
    django.setup()
    from bookstore.core.serving.ports import check_port_is_free, local_address
    from bookstore.demo.stocking import stock_demo

    check_port_is_free("127.0.0.1", port)
    # In a process of its own, or the server would keep all that the first build loaded.
    with ProcessPoolExecutor(1, CONTEXT, django.setup) as stocking:
        notes = stocking.submit(stock_demo, goodbooks).result()
    sample = f"Its shelves on a sample shop page: {local_address('127.0.0.1', port)}/embed/sample/"
    call_command("serve", port=port, notes=[*notes, sample])


if __name__ == "__main__":
    with errors_as_messages():
        main(int(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
