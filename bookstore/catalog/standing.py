"""The figures that every public order rests on, so that a crowd of new accounts moves none."""

from django.db.models import F

# Ratings that no rebuild has weighed yet only break ties.
_TIE_BREAK = 1e-5

RATINGS = F("trusted_ratings") + _TIE_BREAK * F("rating_count")
STARS = F("trusted_stars") + _TIE_BREAK * F("star_sum")
READERSHIP = RATINGS + F("copies_sold")
