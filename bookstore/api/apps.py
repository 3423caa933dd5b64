from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "bookstore.api"
    verbose_name = "API"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_reset
        from corsheaders.signals import check_request_enabled

        from bookstore.api.access.origins import is_from_listed_site
        from bookstore.api.credentials import revoke_tokens_of

        password_changed.connect(revoke_tokens_of)
        password_reset.connect(revoke_tokens_of)
        check_request_enabled.connect(is_from_listed_site)
