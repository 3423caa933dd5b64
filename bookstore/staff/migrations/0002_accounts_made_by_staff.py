from django.db import migrations
from django.db.migrations.state import StateApps


def let_them_in_unconfirmed(apps: StateApps, schema_editor: object) -> None:
    """An unconfirmed primary address now marks a sign-up that waits for its link.

    The first release gave one to the accounts that staff made, too.
    """
    addresses = apps.get_model("account", "EmailAddress").objects
    addresses.filter(verified=False, user__last_login=None).update(primary=False)


class Migration(migrations.Migration):
    dependencies = [
        ("staff", "0001_initial"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]

    operations = [migrations.RunPython(let_them_in_unconfirmed, migrations.RunPython.noop)]
