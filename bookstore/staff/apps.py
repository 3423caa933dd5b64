from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_migrate


class StaffConfig(AppConfig):
    name = "bookstore.staff"
    default = True

    def ready(self) -> None:
        from bookstore.staff.permissions import create_editors_group

        post_migrate.connect(create_editors_group, sender=self)


class StaffAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "bookstore.staff.site.StaffSite"
