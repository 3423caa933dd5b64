import os
import shutil

import pytest
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.cache import cache

from bookstore.core.jobs import run_job
from bookstore.core.models import Job


@pytest.fixture(autouse=True)
def _forget_rate_limits():
    cache.clear()


@pytest.fixture(autouse=True)
def _leave_static_files_to_the_shop(monkeypatch):
    """A live server would otherwise answer for them itself."""
    monkeypatch.setattr(StaticFilesHandler, "_should_handle", lambda *_: False)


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
        # Redrawing part of a tile smooths edges a little differently, so equal pages would differ.
        flags = ["--disable-gpu", "--disable-quic", "--disable-partial-raster"]
        chromium = playwright.chromium.launch(executable_path=executable, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, live_server, client):
    """Opens a path in a new browser profile. A console error fails the test."""
    contexts, errors = [], []

    def open_page(path, *, reader=None, expected_errors=(), **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(live_server.url), lambda route: route.abort())
        if reader:
            client.force_login(reader.user)
            session = client.cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

        def note(message):
            if message.type == "error" and not any(e in message.text for e in expected_errors):
                errors.append(message.text)

        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GRUNDY_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in this run: {report.longrepr}"
    return report
