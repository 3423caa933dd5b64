"""Celery, and how often the model is rebuilt."""

from bookstore.settings import variables
from bookstore.settings.environment import DATA_DIR, REDIS_TIMEOUTS, REDIS_URL

SIMILARITY = variables.choice("GRUNDY_SIMILARITY", "cosine", "euclidean")
BUILD_THREADS = variables.whole_number("GRUNDY_BUILD_THREADS", 0)  # 0 is one for each core.
DASK_SCHEDULER = variables.text("GRUNDY_DASK_SCHEDULER")
_text_model = variables.text("GRUNDY_TEXT_MODEL") or "Xenova/all-MiniLM-L6-v2"
TEXT_MODEL = "" if _text_model.lower() == "none" else _text_model
TEXT_MODEL_CACHE = DATA_DIR / "downloads" / "text-models"
TICK_SECONDS = variables.seconds("GRUNDY_TICK_SECONDS", 5)
JOB_LEASE_SECONDS = variables.seconds("GRUNDY_JOB_LEASE_SECONDS", 60)
# How long a request waits for a newly published model before it goes on with the old one.
NEW_MODEL_WAIT_SECONDS: float | None = 0.01
ENGAGEMENT_FLUSH_SECONDS: float | None = 10

EMBEDDED_BROKER = None if REDIS_URL else DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{EMBEDDED_BROKER}"
# A message that cannot be sent at once is dropped: the sweep sends it again.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, **REDIS_TIMEOUTS} if REDIS_URL else {}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# It cancels only tasks that are acknowledged late, and none is. Left off, it warns at each loss.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Small tasks have a queue of their own, so that they never wait behind an import or a rebuild.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"quick": {}, "heavy": {}}
CELERY_TASK_DEFAULT_QUEUE = "quick"

CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 2 * seconds}}
    for task, seconds in {
        "bookstore.core.tasks.sweep_jobs": TICK_SECONDS,
        "bookstore.core.tasks.prune": 600,
        "bookstore.letters.tasks.notice_due_letters": 6 * TICK_SECONDS,
        "bookstore.readers.tasks.notice_arrivals": 3 * TICK_SECONDS,
        "bookstore.readers.tasks.prune": 600,
        "recommendations.tasks.notice_changes": TICK_SECONDS,
        "recommendations.tasks.prune": 600,
        "recommendations.tasks.update_experiments": 3600,
        "bookstore.staff.tasks.prune_uploads": 600,
    }.items()
}
