import pytest

from bookstore.operations.middleware import trusted_proxy_middleware


@pytest.mark.parametrize(
    ("peer", "forwarded", "client", "secure"),
    [
        ("127.0.0.1", "203.0.113.5", "203.0.113.5", True),
        ("127.0.0.1", "198.51.100.1, 203.0.113.5", "203.0.113.5", True),
        ("127.0.0.1", "203.0.113.5, 192.0.2.9", "203.0.113.5", True),
        ("::ffff:127.0.0.1", "203.0.113.5", "203.0.113.5", True),
        ("127.0.0.1", "", "127.0.0.1", True),
        ("203.0.113.5", "198.51.100.1", "203.0.113.5", False),
    ],
)
def test_only_the_shops_proxies_are_believed(rf, settings, peer, forwarded, client, secure):
    settings.TRUSTED_PROXIES = ["127.0.0.1", "192.0.2.0/24"]
    headers = {"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"}
    request = trusted_proxy_middleware(lambda seen: seen)(
        rf.get("/", REMOTE_ADDR=peer, headers=headers)
    )
    assert (request.META["REMOTE_ADDR"], request.is_secure()) == (client, secure)
