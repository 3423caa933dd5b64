from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from bookstore.storefront.counting import shelves_to_count
from recommendations.engagement import Outcome, count_outcome, count_shown


@require_POST
def engagement(request: HttpRequest) -> HttpResponse:
    """The browser's word that shelves came into view, or that a book on one was opened."""
    keys = shelves_to_count(request)
    if request.POST.get("event") == "shown":
        count_shown(keys)
    elif request.POST.get("event") == "clicked" and keys:
        count_outcome(keys[0], Outcome.CLICKED)
    return HttpResponse(status=204)
