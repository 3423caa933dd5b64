"""Installs Grundy as a user would. It needs a package index, so only CI runs it, by name."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.real_shop import CHECKOUT, RealShop

UV = Path(sys.executable).with_name("uv")


def uv(*arguments):
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_styled_pages_and_recommendations(tmp_path, source):
    package = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        uv("build", CHECKOUT, "--out-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
    programs = tmp_path / "environment" / "bin"
    uv("venv", programs.parent, "--python", sys.executable)
    uv("pip", "install", "--compile-bytecode", "--python", programs / "python", package)

    with RealShop(tmp_path / "shop", command=[programs / "grundy"]) as shop:
        shop.stock_by_importing()
        shop.serve()
        for page in ("/", "/accounts/login/", "/api/v1/docs/"):
            assets = re.findall(r'"(/static/[^"#]+)', shop.get(page).text)
            assert any(".css" in asset for asset in assets)
            assert all(shop.get(asset).ok for asset in set(assets))
        answer = shop.api("GET", "readers/1/recommendations/").json()
        assert (answer["model_version"], len(answer["results"])) == (1, 10)
        assert "Traceback" not in shop.log()
