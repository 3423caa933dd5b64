import gzip
import os
import re
from urllib.parse import urljoin

import pytest
from django.templatetags.static import static
from django.test import Client

from bookstore.operations.static_files import KEPT_FOR_A_YEAR, static_version

FONT = "fonts/SourceSerifPro-Semibold.ttf"


@pytest.mark.parametrize("page", ["/", "/accounts/login/", "/admin/catalog/book/", "/api/v1/docs/"])
def test_browsers_keep_all_that_a_page_loads(admin_client, page):
    text = admin_client.get(page, follow=True).text
    waiting, seen = set(re.findall(r'"(/static/[^"#]+\.\w+)', text)), set()
    while waiting:
        seen.add(address := waiting.pop())
        response = admin_client.get(address)
        assert (response.status_code, response["Cache-Control"]) == (200, KEPT_FOR_A_YEAR), address
        content = response.getvalue()
        if re.search(r"/(storefront|staff)/\w+\.(css|js)", address):
            names = re.findall(r'"(\.\.?/[^"]+)"', content.decode())
            waiting |= {urljoin(address, name) for name in names} - seen
    assert static(FONT) in seen or page.startswith("/api/")


def test_a_font_is_compressed_for_a_browser_that_can_take_it(client):
    plain = client.get(static(FONT)).getvalue()
    response = client.get(static(FONT), headers={"Accept-Encoding": "gzip, br"})
    packed = response.getvalue()
    assert (response["Content-Type"], response["Vary"]) == ("font/ttf", "Accept-Encoding")
    assert gzip.decompress(packed) == plain
    assert len(packed) < len(plain) / 2
    part = client.get(static(FONT), headers={"Accept-Encoding": "gzip", "Range": "bytes=0-999"})
    assert part.getvalue() == plain[:1000]


@pytest.fixture
def release(settings, tmp_path):
    """Installs one more stylesheet, always with the same date, and gives its address."""
    settings.STATICFILES_DIRS = [tmp_path]

    def install(text):
        (tmp_path / "extra.css").write_text(text)
        os.utime(tmp_path / "extra.css", (1, 1))
        static_version.cache_clear()
        return static("extra.css")

    yield install
    static_version.cache_clear()


def test_an_upgrade_changes_the_address_and_the_other_release_is_not_kept(release):
    old, same, new = release("a {}"), release("a {}"), release("b {}")
    assert old == same != new
    responses = [Client().get(address) for address in (old, new)]
    assert [response.getvalue() for response in responses] == [b"b {}"] * 2
    assert [response["Cache-Control"] for response in responses] == ["no-store", KEPT_FOR_A_YEAR]


def test_a_missing_file_is_not_kept(client, db):
    response = client.get(static("nothing.css"))
    assert response.status_code == 404
    assert "immutable" not in response.get("Cache-Control", "")
