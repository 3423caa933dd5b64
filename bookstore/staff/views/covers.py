from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

A_YEAR = 365 * 24 * 3600


@require_safe
@cache_control(public=True, max_age=A_YEAR, immutable=True)  # A new cover gets a new name.
def cover(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(default_storage.open(name), content_type="image/webp")
    except FileNotFoundError as error:
        raise Http404("There is no such cover.") from error
