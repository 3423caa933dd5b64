import os
import warnings

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
# Each worker would say this in eight lines. `serve` says it in one, where it matters.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery("grundy")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
