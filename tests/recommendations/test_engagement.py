from datetime import timedelta

import pytest
from django.utils import timezone

from recommendations import engagement
from recommendations.models import ShelfDay
from recommendations.shelves import ShelfKey, ShelfKind

pytestmark = pytest.mark.django_db


def test_counts_cost_no_query_and_add_up_by_kind_of_shelf(django_assert_num_queries):
    engagement.flush()
    ShelfDay.objects.all().delete()
    for book_id in (1, 2):
        with django_assert_num_queries(0):
            for event in (engagement.Event.SHOWN, engagement.Event.CLICKED):
                engagement.report(ShelfKey(ShelfKind.BECAUSE, book_id), event)
        engagement.flush()
    assert ShelfDay.objects.values_list("shelf", "shown", "clicked").get() == ("because", 2, 2)


def test_old_days_are_forgotten():
    today = timezone.localdate()
    for day in (today, today - engagement.KEPT_FOR - timedelta(days=1)):
        ShelfDay.objects.create(day=day, shelf="trending")
    engagement.forget_old_days()
    assert ShelfDay.objects.get().day == today
