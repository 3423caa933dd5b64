from django.urls import path

from bookstore.api.tokens import page

urlpatterns = [
    path("", page.tokens, name="api_tokens"),
    path("<int:token_id>/revoke/", page.revoke_token, name="revoke_api_token"),
]
