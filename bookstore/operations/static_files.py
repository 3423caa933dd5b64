"""Static files at addresses that change whenever any of them does, so that browsers keep them.

The version is a folder and not part of each name, so a stylesheet's fonts and a script's imports
share it, and nothing has to be collected or rewritten.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

from bookstore.core.http import View

KEPT_FOR_A_YEAR = "public, max-age=31536000, immutable"


@cache
def static_version() -> str:
    """From the contents, so that every host of one release gives the same."""
    files = [
        (name, hashlib.sha256(Path(storage.path(name)).read_bytes()).digest())
        for finder in finders.get_finders()
        for name, storage in finder.list([])
    ]
    return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:12]


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(f"{static_version()}/{name}")


def static_files_middleware(get_response: View) -> View:
    serve, compress = WhiteNoiseMiddleware(get_response), GZipMiddleware(get_response)
    versioned = re.compile(rf"{settings.STATIC_URL}([0-9a-f]{{12}})/(.+)")
    current = static_version()

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (found := versioned.fullmatch(request.path_info)):
            return serve(request)
        request.path_info = f"{settings.STATIC_URL}{found[2]}"
        response = serve(request)
        if response.status_code in (200, 304):
            # During an upgrade, a host may be asked for another release's file. It gives its own.
            lasts = found[1] == current and not settings.DEBUG
            response["Cache-Control"] = KEPT_FOR_A_YEAR if lasts else "no-store"
        if response.status_code == 200:
            compress.process_response(request, response)
        return response

    return middleware
