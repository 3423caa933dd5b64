import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from bookstore.staff.permissions import EDITORS
from tests.factories import PASSWORD


def signed_in(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def editor(db):
    """A client signed in as one of the catalogue editors."""
    user = User.objects.create_user("edith", "edith@example.org", PASSWORD, is_staff=True)
    user.groups.add(Group.objects.get(name=EDITORS))
    return signed_in(user)


@pytest.fixture
def owner(db):
    """A client signed in as a superuser."""
    return signed_in(User.objects.create_superuser("olive", "olive@example.org", PASSWORD))
