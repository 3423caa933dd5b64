"""What the access matrix leaves unsaid of signatures, and of the sites that may call."""

import pytest
from django.contrib.auth.models import Permission, User

from bookstore.api.access.signatures import signing_secret
from bookstore.api.models import WidgetSettings
from bookstore.core.models import Shop
from bookstore.readers.models import Click
from tests.api.clients import Api, ok, signature
from tests.factories import make_book

pytestmark = pytest.mark.django_db


def refusal(reader, given):
    return ok(Api.with_signature(reader, given).get("/me/recommendations/"), 401)["detail"]


def test_each_wrong_signature_is_told_why():
    expiry, digest = signature("7").split(":")
    assert "not the shop's" in refusal("7", f"{int(expiry) + 1}:{digest}")
    assert "not the shop's" in refusal("8", f"{expiry}:{digest}")
    assert "expired" in refusal("7", signature("7", -1))
    assert "in seconds" in refusal("7", signature("7", int(expiry) * 999))
    assert "EXPIRY:HMAC" in refusal("7", digest)
    assert "blank" in refusal(" ", signature(" "))
    assert "control" in refusal("7\0", signature("7\0"))


def test_a_new_secret_ends_every_signature():
    before = signing_secret()
    WidgetSettings(secret_salt="another").save()
    assert "not the shop's" in refusal("7", signature("7", secret=before))


def test_a_new_customers_click_is_kept_under_any_id():
    make_book(public_id="emma")
    name = "gid://shop/Zoë: 100%"
    customer = Api.with_signature(name)
    shelf = customer.read("/me/recommendations/")
    click = {"recommendation_id": shelf["recommendation_id"], "book_id": "emma"}
    assert customer.post("/clicks/", click | {"reader": "another"}).status_code == 403
    assert customer.post("/clicks/", click).status_code == 204
    assert Click.objects.get().reader.external_id == name


def test_the_sites_that_staff_list_may_call_the_api_and_nothing_else(client):
    def allowed(origin, address="/api/v1/genres/"):
        answer = client.get(address, headers={"Origin": origin})
        assert "Access-Control-Allow-Credentials" not in answer
        return answer.get("Access-Control-Allow-Origin") == origin

    assert not allowed("https://shop.example")
    WidgetSettings(sites="https://shop.example").save()
    Shop(website="https://www.shop.example/en/").save()
    assert allowed("https://shop.example")
    assert allowed("https://www.shop.example")
    assert not allowed("http://shop.example")
    assert not allowed("https://shop.example.org")
    assert not allowed("https://shop.example", "/")


def test_the_secret_is_only_for_staff_who_may_make_keys(client):
    user = User.objects.create_user("ed", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="change_widgetsettings"))
    client.force_login(user)
    screen = "/admin/api/widgetsettings/"
    assert "Save addresses" in client.get(screen).text
    assert signing_secret() not in client.get(screen).text
    assert client.post(screen, {"new_secret": ""}).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="add_apikey"))
    assert signing_secret() in client.get(screen).text
