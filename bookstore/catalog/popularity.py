"""The figures that every public order rests on, so that a crowd of new accounts moves none."""

from django.db.models import Case, F, When
from django.db.models.functions import Greatest
from django.db.models.lookups import LessThan

# Ratings that no rebuild has weighed yet only break ties.
_TIE_BREAK = 1e-5

RATINGS = F("trusted_ratings") + _TIE_BREAK * F("rating_count")
STARS = F("trusted_stars") + _TIE_BREAK * F("star_sum")
# How many have read a book. Browse, search and the shelves of a shop with no model all use it.
POPULARITY = RATINGS + Greatest("copies_sold", 0)
# A book that its readers rate below the middle is well known, but is no recommendation.
POPULARITY_IF_LIKED = Case(When(LessThan(STARS, 2.5 * RATINGS), then=0.0), default=POPULARITY)
