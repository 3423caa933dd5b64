from argparse import ArgumentParser
from typing import Any

from bookstore.api.access.callers import Scope
from bookstore.api.credentials import create_key
from bookstore.core.commands import ShopCommand


class Command(ShopCommand):
    help = "Makes an API key for a back end, and prints it as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what will use the key, as the admin lists it")
        parser.add_argument(
            "--scope",
            action="append",
            default=[],
            choices=[scope.value for scope in Scope],
            help="every key can read; add feedback for readers' ratings and sales, "
            "catalogue to change books; may be repeated",
        )

    def handle(self, *args: Any, name: str, scope: list[str], **options: Any) -> None:
        key, secret = create_key(
            name=name, feedback=Scope.FEEDBACK in scope, catalogue=Scope.CATALOGUE in scope
        )
        scopes = ", ".join(Scope.granted(key.feedback, key.catalogue))
        self.stdout.write(f"Made the key {key.name!r}, with these scopes: {scopes}.")
        self.stdout.write("Keep it on your server. It will not be shown again:")
        self.stdout.write(secret)
