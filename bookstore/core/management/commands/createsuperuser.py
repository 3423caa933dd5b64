from django.contrib.auth.management.commands import createsuperuser

from bookstore.core.commands import ShopCommand


class Command(ShopCommand, createsuperuser.Command):
    """Django's own command, made to work in a new data folder."""

    requires_migrations_checks = False
