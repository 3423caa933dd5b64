"""The process that the `demo` command becomes, once it has chosen the demo's data folder."""

import sys
from pathlib import Path

import django
from django.core.management import call_command

from bookstore.cli import errors_as_messages


def main(port: int, goodbooks: Path | None) -> None:
    django.setup()
    from bookstore.core.serving.ports import check_port_is_free, local_address
    from bookstore.demo.stocking import stock_demo

    check_port_is_free("127.0.0.1", port)
    sample = f"Its shelves on a sample shop page: {local_address('127.0.0.1', port)}/embed/sample/"
    call_command("serve", port=port, notes=[*stock_demo(goodbooks), sample])


if __name__ == "__main__":
    with errors_as_messages():
        main(int(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
