"""The product's addresses, and the floor that requests are measured against."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bookstore import urls
from bookstore.catalog.models import Book


class Floor(APIView):
    """One query, behind the API's own authentication and throttle."""

    def get(self, request: Request) -> Response:
        return Response(Book.objects.values("pk", "title").order_by("pk").first())


urlpatterns = [path("api/floor/", Floor.as_view()), *urls.urlpatterns]
