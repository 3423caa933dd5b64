from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from bookstore.readers.models import Rating
from tests.factories import make_book


@pytest.mark.parametrize(("hours", "taken"), [(25, True), (30, False)])
def test_a_file_and_a_call_agree_on_what_is_in_the_future(back_end, tmp_path, hours, taken):
    make_book(public_id="emma")
    moment = (timezone.now() + timedelta(hours=hours)).isoformat(timespec="seconds")
    file = tmp_path / "ratings.csv"
    file.write_text(f"user_id,book_id,rating,date\nfile,emma,4,{moment}")
    call_command("import_ratings", str(file))
    back_end.put("/readers/call/ratings/emma/", {"stars": 4, "rated_at": moment})
    assert Rating.objects.exclude(rated_at=None).count() == 2 * taken
