from datetime import datetime, timedelta

from django.utils import timezone

# A time that names no zone may be from any of them, and they span 26 hours.
_WIDEST_ZONE_GAP = timedelta(hours=26)


def is_future(moment: datetime) -> bool:
    """Whether a time that a file or a client gave cannot have come yet, anywhere."""
    return moment > timezone.now() + _WIDEST_ZONE_GAP
