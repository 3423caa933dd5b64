from typing import Any

from django.core.management import BaseCommand, CommandParser

from bookstore.core.jobs.running import JobRun, work_on
from bookstore.core.models import Job


class Command(BaseCommand):
    help = "Does a job that a worker has claimed. Only workers call it."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id", type=int)
        parser.add_argument("attempt", type=int)

    def handle(self, *, job_id: int, attempt: int, **options: Any) -> None:
        for job in Job.objects.filter(pk=job_id, attempt=attempt, state=Job.State.RUNNING):
            work_on(JobRun(job, None))
