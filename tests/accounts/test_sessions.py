from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from bookstore.readers.signing_in import AccountBackend, SessionStore
from tests.factories import make_reader

pytestmark = pytest.mark.django_db


def is_signed_in(client):
    return client.get("/my/books/").status_code == 200


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
@pytest.mark.parametrize(("minutes_left", "lasts"), [(1, True), (-1, False)])
def test_a_session_lasts_until_it_expires(client, settings, zone, minutes_left, lasts):
    settings.TIME_ZONE = zone
    client.force_login(make_reader("ann").user)
    Session.objects.update(expire_date=timezone.now() + timedelta(minutes=minutes_left))
    assert is_signed_in(client) == lasts


def test_a_key_that_the_shop_never_gave_out_is_not_taken_up():
    session = SessionStore("a" * 32)
    session["word"] = "kept"
    session.save()
    assert session.session_key != "a" * 32
    assert SessionStore(session.session_key)["word"] == "kept"


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "another"}])
def test_closing_an_account_or_changing_its_password_ends_its_sessions(client, change):
    client.force_login(make_reader("ann").user)
    assert is_signed_in(client)
    User.objects.update(**change)
    assert not is_signed_in(client)


def test_the_account_of_a_session_comes_whole_with_its_reader_in_one_query(
    django_assert_num_queries,
):
    reader = make_reader("ann", birth_year=1980, region="Powys")
    User.objects.update(first_name="Ann", last_name="Lee", is_staff=True)
    with django_assert_num_queries(1):
        user = AccountBackend().get_user(reader.user_id)
        assert user.reader == reader
    for found, stored in ((user, User.objects.get()), (user.reader, reader)):
        for field in stored._meta.concrete_fields:
            assert getattr(found, field.attname) == getattr(stored, field.attname)


def test_an_account_may_have_no_reader_yet(client):
    client.force_login(User.objects.create_user("edith"))
    assert is_signed_in(client)
