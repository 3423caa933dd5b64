import pytest

from bookstore.operations.middleware import MOST_BYTES

pytestmark = pytest.mark.django_db


def test_an_oversized_upload_is_refused_before_it_is_read(client):
    response = client.post("/accounts/login/", {"login": "x"}, CONTENT_LENGTH=str(MOST_BYTES + 1))
    assert (response.status_code, b"64 MB" in response.content) == (413, True)


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/api/v1/books/", "/no/such/page/"])
def test_every_answer_forbids_inline_and_foreign_scripts(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_readiness_tells_a_silent_worker_from_a_database_fault(client, settings, tmp_path):
    settings.EMBEDDED_BROKER = tmp_path
    response = client.get("/health/ready/")
    assert response.status_code == 200
    assert response.json() == {
        "status": "degraded",
        "database": "ok",
        "broker": "ok",
        "disk": "ok",
        "worker": "silent",
        "model": "none",
        "model_age_seconds": None,
    }
