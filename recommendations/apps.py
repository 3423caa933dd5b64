from django.apps import AppConfig


class RecommendationsConfig(AppConfig):
    name = "recommendations"
    verbose_name = "Shelves"

    def ready(self) -> None:
        from bookstore.readers.unlinking import about_to_unlink
        from recommendations.experiments.running import bank_totals

        about_to_unlink.connect(bank_totals)
