"""Uploaded covers. Only pixels are kept, so nothing else in a file is ever served."""

from io import BytesIO
from typing import IO, Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageOps

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal

MAX_MEGABYTES = 15
MAX_MEGAPIXELS = 50
STORED_SIZE = (800, 1200)
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_TOO_MANY_PIXELS = f"A cover can have {MAX_MEGAPIXELS} million pixels at most."


def encode_cover(upload: IO[Any], *, size: int) -> "ContentFile[bytes]":
    """The picture upright, scaled down and as WebP."""
    if size > MAX_MEGABYTES * 2**20:
        raise Refusal(f"A cover can be {MAX_MEGABYTES} MB at most.")
    encoded = BytesIO()
    try:
        with Image.open(upload, formats=_FORMATS) as original:
            if original.width * original.height > MAX_MEGAPIXELS * 10**6:
                raise Refusal(_TOO_MANY_PIXELS)
            original.draft("RGB", STORED_SIZE)
            picture = ImageOps.exif_transpose(original).convert("RGBA")
        picture.thumbnail(STORED_SIZE)
        picture.save(encoded, "WEBP", quality=85)
    except Image.DecompressionBombError as error:
        raise Refusal(_TOO_MANY_PIXELS) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal("This is not a whole JPEG, PNG, WebP or GIF picture.") from error
    return as_cover(encoded.getvalue())


def as_cover(webp: bytes) -> "ContentFile[bytes]":
    """Under a name that no other cover has."""
    return ContentFile(webp, name=f"{uuid4().hex}.webp")


def discard_cover(name: str | None) -> None:
    """Deletes the file once the transaction commits, unless a book still shows it."""
    if name and not Book.objects.filter(cover=name).exists():
        transaction.on_commit(lambda: default_storage.delete(name), robust=True)


A_YEAR = 365 * 24 * 3600


@require_safe
@cache_control(public=True, max_age=A_YEAR, immutable=True)  # A new cover gets a new name.
def cover(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(default_storage.open(name), content_type="image/webp")
    except FileNotFoundError as error:
        raise Http404("There is no such cover.") from error
