from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "bookstore.api"
    verbose_name = "API"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_reset

        from bookstore.api.credentials import revoke_tokens_of

        password_changed.connect(revoke_tokens_of)
        password_reset.connect(revoke_tokens_of)
