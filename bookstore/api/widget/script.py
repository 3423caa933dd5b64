"""/embed.js: the element and its styles in one file, so that it can take its room at once."""

import hashlib
import json
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import etag, require_safe


@cache
def _script() -> bytes:
    parts = {
        "styles": _read("catalog/covers.css") + _read("api/widget/embed.css"),
        "motifs": static("catalog/motifs.svg"),
        "fonts": {
            "normal": static("fonts/SourceSerifPro-Semibold.ttf"),
            "italic": static("fonts/SourceSerifPro-SemiboldIt.ttf"),
        },
    }
    return f"({_read('api/widget/embed.js')})({json.dumps(parts)});\n".encode()


def _read(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


@require_safe
@gzip_page
# Its address cannot change with each release, and a page should seldom wait for it.
@cache_control(public=True, max_age=3600, stale_while_revalidate=7 * 24 * 3600)
@etag(lambda request: hashlib.sha256(_script()).hexdigest()[:24])
def embed_script(request: HttpRequest) -> HttpResponse:
    # The headers are for pages that say `crossorigin`, or that isolate themselves.
    anywhere = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}
    return HttpResponse(_script(), "text/javascript; charset=utf-8", headers=anywhere)
