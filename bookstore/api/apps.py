from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "bookstore.api"
    verbose_name = "API"
