from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.models import User

from bookstore.core.commands import ShopCommand
from bookstore.readers.addresses import set_address


class Command(ShopCommand, createsuperuser.Command):
    """Django's own command, made to work in a new data folder."""

    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        administrators = User.objects.filter(is_superuser=True)
        earlier = list(administrators.values_list("pk", flat=True))
        super().handle(*args, **options)
        # Without a row for its address, it would be tried before a reader who had that first.
        for user in administrators.exclude(pk__in=earlier):
            set_address(user=user, email=user.email)
