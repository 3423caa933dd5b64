"""The first release, installed from this repository's history, and a shop that it has stocked."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import requests

from tests.real_shop import CHECKOUT, RealShop, sign_in, submit

COMMIT = "643b235"
SECRET_KEY = "the same on every host, so that only a lost session signs a reader out"
SHARED_ADDRESS = "home@example.org"
PASSWORDS = {name: f"the long phrase of {name[::-1]}" for name in ("owner", "ada", "bea")}

BOOKS = """\
book_id,title,authors,year,series,volume,genres,isbn,sku,format,price,quantity,description,hidden
emma,Emma,Jane Austen,1815,,,Romance,9780141439587,EM-PB,Paperback,7.99,3,A matchmaker errs.,
emma,Emma,Jane Austen,1815,,,Romance,9780141192475,EM-HB,Hardback,16.99,0,,
emma-again,Emma: A Novel,Jane Austen,1816,,,Classics,,EM-USED,Paperback,2.50,1,,
mort,Mort,Terry Pratchett,1987,Discworld,4,Fantasy,9780552131063,MO-PB,Paperback,8.99,5,,
we,Мы,Евгений Замятин,1924,,,Science Fiction,9780140185850,WE-PB,Paperback,9.50,2,Стекло.,
withdrawn,A Withdrawn Book,Ann Lee,2001,,,Fantasy,,WD-PB,Paperback,1.00,1,,yes
""" + "".join(
    f"tale-{n},Tale {n} of Old,Teller {'ABCDEF'[n % 6]}son,{1950 + n},,,"
    f"{('Fantasy', 'Romance')[n % 2]},,T-{n},Paperback,6.00,4,,\n"
    for n in range(30)
)
RATINGS = "user_id,book_id,rating,rated_at\n" + "".join(
    f"{reader},{book},{3 + (reader + place) % 5 / 2},2024-{1 + place:02}-{1 + reader % 28:02}\n"
    for reader in range(1, 31)
    for place, book in enumerate(
        [
            ("emma", "emma-again", "mort")[reader % 3],
            *(f"tale-{(reader + 2 * step) % 30}" for step in range(9)),
        ]
    )
)
SALES = """\
customer,sku,quantity,date,receipt
1,EM-PB,1,2025-03-01 10:15,R1
1,MO-PB,2,2025-03-01 10:15,R1
2,EM-USED,1,2025-03-02 11:00,R2
2,EM-USED,-1,2025-03-03 09:30,R3
,WE-PB,1,2025-03-04 16:40,R4
"""
LIBRARY = """\
Book Id,Title,Author,ISBN,My Rating,Date Read,Date Added,Exclusive Shelf
1,Mort,Terry Pratchett,,5,2023/05/06,2023/01/01,read
2,Emma,Jane Austen,,0,,2023/01/02,to-read
3,Solaris,Stanisław Lem,,4,2022/02/03,2022/01/01,read
"""


def install(folder):
    """Returns its source and its `grundy`."""
    source, programs = folder / "source", folder / "environment" / "bin"
    uv = [Path(sys.executable).with_name("uv"), "--quiet"]
    for command in (
        ["git", "clone", "--quiet", "--no-checkout", CHECKOUT, source],
        ["git", "-C", source, "checkout", "--quiet", COMMIT],
        [*uv, "venv", programs.parent, "--python", sys.executable],
        [*uv, "pip", "install", "--python", programs / "python", source],
    ):
        subprocess.run(command, check=True)
    return source, programs / "grundy"


def released_shop(folder, grundy, **variables):
    # So small a shop is built sooner than its kernels are compiled.
    variables |= {"NUMBA_DISABLE_JIT": "1", "GRUNDY_SECRET_KEY": SECRET_KEY}
    return RealShop(folder, command=[grundy], **variables)


@dataclass
class Secrets:
    key: str
    token: str  # Ada's, as is the session.
    cookies: dict


def stock(shop):
    """By its own commands and pages, as a bookseller and two readers would. It is left serving."""
    for name, text in {"books": BOOKS, "ratings": RATINGS, "sales": SALES, "ada": LIBRARY}.items():
        (shop.folder / f"{name}.csv").write_text(text)
    owner = ["--noinput", "--username=owner", "--email=Owner@example.org"]
    shop.run("createsuperuser", *owner, DJANGO_SUPERUSER_PASSWORD=PASSWORDS["owner"])
    shop.run("import_books", "books.csv")
    shop.run("import_ratings", "ratings.csv")
    shop.run("import_ratings", "sales.csv")
    key = shop.run("create_api_key", "Till", "--scope=feedback", "--scope=catalogue").stdout
    shop.serve("web")

    ada, _ = (_join(shop, name) for name in ("ada", "bea"))
    page = submit(ada, f"{shop.url}/account/tokens/", {"name": "Phone", "feedback": "on"}).text
    shop.run("import_library", "ada", "ada.csv")
    _merge_and_fill_a_shelf(shop)
    cover = shop.folder / "data" / "media" / "covers" / "we.webp"
    cover.parent.mkdir(parents=True)
    cover.write_bytes(b"a cover")
    shop.run("rebuild")
    return Secrets(key.split()[-1], re.search(r"grundy_token_\w+", page)[0], dict(ada.cookies))


def _join(shop, username):
    browser = requests.Session()
    form = {"username": username, "email": SHARED_ADDRESS, "password1": PASSWORDS[username]}
    assert submit(browser, f"{shop.url}/accounts/signup/", form).is_redirect
    return browser


def _merge_and_fill_a_shelf(shop):
    ids = dict(shop.query("SELECT title, id FROM catalog_book"))
    emma, again = ids["Emma"], ids["Emma: A Novel"]
    staff = requests.Session()
    sign_in(staff, shop.url, "owner", PASSWORDS["owner"])
    merging = f"{shop.url}/admin/merge/book/?id={emma}&id={again}"
    assert submit(staff, merging, {"survivor": emma}).is_redirect
    shelf = {
        **{"title": "Our favourites", "slug": "favourites", "position": 0},
        **{"picks-TOTAL_FORMS": 2, "picks-INITIAL_FORMS": 0},
        **{"picks-0-book": ids["Мы"], "picks-0-note": "Before 1984.", "picks-1-book": emma},
    }
    assert submit(staff, f"{shop.url}/admin/recommendations/staffshelf/add/", shelf).is_redirect
