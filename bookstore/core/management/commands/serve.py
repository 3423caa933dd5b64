import os
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser

from bookstore.core import broker
from bookstore.core.commands import ShopCommand
from bookstore.core.redis import ask_redis
from bookstore.core.serving.ports import check_port_is_free, is_listening, local_address
from bookstore.core.serving.services import ROLES, services_for
from bookstore.core.serving.supervisor import supervise


class Command(ShopCommand):
    help = "Migrates the database, then runs the web server, the workers and beat until Ctrl-C."
    stealth_options = ("notes",)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="Where to listen (loopback).")
        parser.add_argument(
            "--only", choices=ROLES, action="append", help="Run just this part. May be repeated."
        )

    def handle(self, *, host: str, port: int, only: list[str] | None, **options: Any) -> None:
        roles = only or ROLES
        if "web" in roles:
            check_port_is_free(host, port)
        notes = [f"Its data folder is {settings.DATA_DIR}", *options.get("notes", [])]
        notes += _things_to_put_right(host)
        broker.prepare()
        # The children start in another folder, where a relative path would name another shop.
        os.environ["GRUNDY_DATA_DIR"] = str(settings.DATA_DIR)

        def announce() -> bool:
            if "web" not in roles:
                headline = f"Grundy is running: {', '.join(roles)}"
            elif is_listening(host, port):
                headline = f"Grundy is at {settings.PUBLIC_URL or local_address(host, port)}/"
            else:
                return False
            self.stdout.write("\n".join([self.style.SUCCESS(headline), *notes, "Ctrl-C stops it."]))
            self.stdout.flush()
            return True

        supervise(services_for(roles, host=host, port=port), announce=announce)


def _things_to_put_right(host: str) -> Iterator[str]:
    if not User.objects.filter(is_superuser=True).exists():
        yield "It has no administrator yet. Create one with: grundy createsuperuser"
    for name in settings.UNKNOWN_VARIABLES:
        yield f"{name} is not one of Grundy's settings, so it does nothing."
    if settings.REDIS_URL and not ask_redis(lambda redis: redis.ping(), otherwise=lambda: False):
        yield "Redis does not answer at REDIS_URL. Pages work, but no job runs until it does."
    if not settings.PUBLIC_URL and host not in ("127.0.0.1", "localhost", "::1"):
        yield "It answers only to the name localhost until GRUNDY_PUBLIC_URL is set."
    if settings.PUBLIC_URL and os.geteuid() == 0:
        yield "It is running as root. Give a public shop a user of its own."
