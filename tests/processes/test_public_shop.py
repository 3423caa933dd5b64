from itertools import product

import pytest

from bookstore.readers.models import Source
from tests.real_shop import RealShop
from tests.servers import Bucket, wait_until

COVER = f"covers/{32 * 'a'}.webp"
PUBLIC = {"GRUNDY_PUBLIC_URL": "https://books.example"}
THROUGH_PROXY = {"Host": "books.example", "X-Forwarded-Proto": "https"}
UPLOAD_A_LIBRARY = """
from django.core.files.uploadedfile import SimpleUploadedFile
from bookstore.readers.library.uploads import start_import
from bookstore.readers.models import Reader
library = SimpleUploadedFile("books.csv", b"book_id,rating,title,authors,status\\n7,4,,,")
start_import(reader=Reader.objects.create(), upload=library)
"""


@pytest.fixture
def bucket():
    with Bucket() as server:
        server.files.put_object(Key=f"media/{COVER}", Body=b"a cover")
        yield server.variables


def test_hosts_share_models_covers_and_uploads_through_a_bucket(production, bucket, tmp_path):
    production.environment |= bucket
    production.stock()
    servers = {name: production.environment[name] for name in ("DATABASE_URL", "REDIS_URL")}
    with RealShop(tmp_path / "web host", **servers, **bucket) as web:
        web.headers = production.headers
        web.serve("web")
        assert web.model_version() == 1
        assert web.get(f"/media/{COVER}").content == b"a cover"
        assert "and 1 file in" in web.run("backup", "shop.zip").stdout
        web.run("shell", "-c", UPLOAD_A_LIBRARY)
        production.serve("worker")
        wait_until(lambda: web.count("core_job WHERE key LIKE 'library%' AND state = 'done'"), "it")
        assert web.count(f"readers_rating WHERE source = {Source.LIBRARY}") == 1
    for host, folder in product((web, production), ("models", "media", "uploads")):
        assert not (host.folder / "data" / folder).exists()


def test_a_public_shop_passes_the_deployment_checks_and_works_behind_a_proxy(embedded):
    embedded.environment |= PUBLIC
    embedded.run("check", "--deploy", "--fail-level=WARNING")
    embedded.serve("web")
    page = embedded.get("/accounts/login/", headers=THROUGH_PROXY, allow_redirects=False)
    assert page.status_code == 200
    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert embedded.get("/", allow_redirects=False).status_code == 301
    by_address = {"Host": "192.0.2.7:8000"}
    assert embedded.get("/health/ready/", headers=by_address, allow_redirects=False).json()
    assert embedded.get("/", headers=by_address, allow_redirects=False).status_code == 400
    assert "It is not that of GRUNDY_PUBLIC_URL" in embedded.log()
    assert "Traceback" not in embedded.log()
