"""How many covers and files one member of staff may upload."""

from allauth.core import context, ratelimit
from django.forms import ValidationError


def count_upload() -> None:
    """For a form to call before it does any work on the file."""
    if not ratelimit.consume(context.request, action="staff_upload"):
        raise ValidationError("That is a lot of files. Try again in a few minutes.")
