from itertools import product

import boto3
import pytest
from moto.server import ThreadedMotoServer

from bookstore.readers.models import Source
from tests.real_shop import RealShop
from tests.servers import free_port, wait_until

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
    """An S3-compatible server on loopback, and the variables that lead to it."""
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{port}"
    client = boto3.client(
        "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key="b"
    )
    client.create_bucket(Bucket="shop")
    client.put_object(Bucket="shop", Key=f"media/{COVER}", Body=b"a cover")
    yield {
        "GRUNDY_S3_BUCKET": "shop",
        "GRUNDY_S3_ENDPOINT": endpoint,
        "AWS_ACCESS_KEY_ID": "a",
        "AWS_SECRET_ACCESS_KEY": "b",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    server.stop()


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
