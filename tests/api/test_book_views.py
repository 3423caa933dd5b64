from datetime import timedelta

from django.utils import timezone

from bookstore.readers.accounts import delete_reader
from bookstore.readers.models import BookView, Reader
from bookstore.readers.profiles import personal_details
from bookstore.readers.tasks import prune
from bookstore.readers.unlinking import opt_out
from tests.api.clients import wrong_fields
from tests.factories import make_book
from tests.shops import make_small_shop


def look(api, *books, reader="7"):
    for book in books:
        assert api.post(f"/readers/{reader}/views/", {"book_id": book}).status_code == 204


def test_a_look_shapes_that_readers_shelf_for_a_day(back_end):
    def first(reader):
        return back_end.read(f"/readers/{reader}/recommendations/")["results"][0]

    make_small_shop(books_per_genre=6, readers_per_genre=3)
    look(back_end, "heart-1")
    look(back_end, "dragon-1", reader="8")
    assert [first(reader)["book"]["genre"] for reader in "78"] == ["romance", "fantasy"]
    assert first("7")["reason"]["kind"] != first("9")["reason"]["kind"]
    BookView.objects.update(viewed_at=timezone.now() - timedelta(hours=25))
    assert first("7")["book"] == first("8")["book"]
    prune()
    assert not BookView.objects.exists()


def test_only_the_last_eight_are_kept_and_they_are_the_readers_own(back_end):
    books = [make_book(str(number)).public_id for number in range(10)]
    look(back_end, *books, books[5])
    reader = Reader.objects.get()
    assert [row["title"] for row in personal_details(reader)["looked_at"]] == list("23467895")
    assert wrong_fields(back_end.post("/readers/7/views/", {"book_id": "tote"})) == ["book_id"]
    opt_out(reader=reader)
    look(back_end, books[0])
    look(back_end, books[0], reader="8")
    delete_reader(reader=BookView.objects.get().reader)
    assert not BookView.objects.exists()
