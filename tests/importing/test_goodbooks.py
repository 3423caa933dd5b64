import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.management import CommandError, call_command

from bookstore.catalog.lookup import BookRef, find_books
from bookstore.catalog.models import Book, Edition
from bookstore.readers.importing.goodbooks.tags import TagReader
from bookstore.readers.models import Rating
from tests.factories import make_book

FILES = {
    "books.csv": "book_id,goodreads_book_id,isbn,isbn13,authors,original_publication_year,title,"
    "language_code,average_rating,image_url\n"
    '1,50,552131067,9.78055213106e+12,Terry Pratchett,1987.0,"Mort (Discworld, #4; Death, #1)",'
    "en-GB,4.2,https://covers.example/mort.jpg\n"
    '2,60,,9.78014026886e+12,"Homer, Robert Fagles",-720.0,The Odyssey,eng,3.7,'
    "https://covers.example/nophoto/book.png\n",
    "tags.csv": "tag_id,tag_name\n1,to-read\n2,fantasy\n3,humor\n4,wizards\n5,classics\n",
    "book_tags.csv": "goodreads_book_id,tag_id,count\n"
    "50,1,900\n50,2,90\n50,3,40\n50,4,9\n60,5,70\n60,2,-1\n",
    "ratings.csv": "user_id,book_id,rating\n1,2,3\n1,1,5\n",
}


@pytest.fixture
def folder(db, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    (folder := tmp_path / "goodbooks").mkdir()
    for name, content in FILES.items():
        (folder / name).write_text(content)
    return folder


def import_goodbooks(*arguments):
    call_command("import_goodbooks", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_books_tags_and_ratings_are_imported_once(folder):
    import_goodbooks(folder)
    mort, odyssey = Book.objects.order_by("public_id")
    assert (mort.title, mort.series.name, mort.volume, mort.language) == (
        "Mort",
        "Discworld",
        4,
        "en",
    )
    assert ([str(link) for link in mort.genre_links.all()], mort.keywords) == (
        ["Fantasy", "Humour"],
        ["wizards"],
    )
    assert mort.tags == ["to-read", "fantasy", "humor", "wizards"]
    assert (mort.rating_count, mort.average_stars) == (1, 5)
    assert (odyssey.year, odyssey.cover_url, odyssey.authors.count()) == (-720, "", 2)
    assert Edition.objects.get().isbn == "9780552131063"
    assert list(find_books([BookRef(goodreads_id="60")]).values()) == [odyssey.pk]
    assert import_goodbooks(folder).count("0 added, 0 changed") == 3


def test_a_folder_without_ratings_gives_the_catalogue_and_says_so(folder):
    (folder / "ratings.csv").unlink()
    assert "no ratings.csv" in import_goodbooks(folder)
    assert Book.objects.count() == 2


def test_a_shops_own_book_never_gets_the_data_sets_ratings(folder):
    make_book("Emma", public_id="1", authors=["Jane Austen"])
    with pytest.raises(CommandError, match="a shop of its own"):
        import_goodbooks(folder)
    assert (Book.objects.count(), Rating.objects.count()) == (1, 0)


def test_other_files_are_refused(folder):
    with pytest.raises(CommandError, match=r"no books\.csv"):
        import_goodbooks(folder.parent)
    (folder / "books.csv").write_text("book_id,title\n1,Emma")
    with pytest.raises(CommandError, match="use import_books"):
        import_goodbooks(folder)


@pytest.mark.parametrize(
    ("votes", "genres"),
    [
        ({"sci-fi": 30, "science-fiction": 30, "horror": 20}, ["Science Fiction", "Horror"]),
        ({"fiction": 90, "history": 60, "historical-fiction": 50}, ["Historical Fiction"]),
        ({"non-fiction": 90, "history": 60, "historical-fiction": 50}, ["History"]),
        ({"comics": 500, "fantasy": 50, "romance": 2}, ["Graphic Novels", "Fantasy"]),
    ],
)
def test_shelves_become_the_genres_of_a_bookshop(votes, genres):
    assert TagReader().read(votes)[0] == genres


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        cut_short = self.server.cuts and self.path.endswith("ratings.csv")
        target.write(source.read(30 if cut_short else -1))

    def log_request(self, *args):
        self.server.asked.append(self.path)


@pytest.fixture
def server(folder):
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.cuts, server.asked, server.url = False, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_cut_download_imports_nothing_and_the_next_try_finishes_it(server):
    server.cuts = True
    with pytest.raises(CommandError, match=r"ratings\.csv: the connection was cut"):
        import_goodbooks("--url", server.url)
    assert not Book.objects.exists()
    server.cuts, server.asked = False, []
    import_goodbooks("--url", server.url)
    assert (server.asked, Rating.objects.count()) == (["/ratings.csv"], 2)


def test_a_missing_download_says_what_to_do(server):
    with pytest.raises(CommandError, match=r"404.*in a folder"):
        import_goodbooks("--url", f"{server.url}/moved")


def test_ids_and_counts_that_were_saved_as_decimals_still_give_genres(folder):
    (folder / "book_tags.csv").write_text("goodreads_book_id,tag_id,count\n50.0,2.0,90.0\n")
    import_goodbooks(folder)
    assert Book.objects.get(title="Mort").main_genre.name == "Fantasy"
