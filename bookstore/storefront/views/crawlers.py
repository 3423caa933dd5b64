"""What crawlers and browsers ask for by a fixed name."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from bookstore.storefront.addresses import public_address

# Personal, or endless in their combinations.
NOT_FOR_CRAWLERS = (
    "account accounts admin api browse discover engagement import letter my search shelves welcome"
)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = [
        "User-agent: *",
        *(f"Disallow: /{name}/" for name in NOT_FOR_CRAWLERS.split()),
        f"Sitemap: {public_address(request, '/sitemap.xml')}",
    ]
    return HttpResponse("\n".join(lines) + "\n", content_type="text/plain")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("storefront/favicon.svg"))
