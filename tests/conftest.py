import os
import shutil

import pytest
from django.core.cache import cache

from bookstore.core.jobs import run_job
from bookstore.core.models import Job


@pytest.fixture(autouse=True)
def _forget_rate_limits():
    cache.clear()


@pytest.fixture
def run_queued_jobs():
    """Does a worker's work in this process."""

    def run():
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            run_job(job.pk)

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright's event loop lives only as long as the module's tests."""
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("GRUNDY_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome"]
    executable = next(filter(None, map(shutil.which, filter(None, names))), None)
    if executable is None:
        pytest.skip("Chromium is not on the PATH; set GRUNDY_TEST_BROWSER to use another copy")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for a sign of async code, and would refuse every query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GRUNDY_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in this run: {report.longrepr}"
    return report
