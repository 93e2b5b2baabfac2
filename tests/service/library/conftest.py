import pytest
from playwright.sync_api import expect

from tests.service.library.phones import PATIENCE_S, LibraryBench
from tests.service.web.table_bench import HOST


@pytest.fixture
def open_library(tmp_path):
    """Starts a library. Each uses the data that the last one left."""
    started = []

    def start(**options):
        if started:
            started.pop().close()
        started.append(LibraryBench(tmp_path / "data", **options))
        return started[0]

    yield start
    for bench in started:
        bench.close()


@pytest.fixture
def phone(browser):
    context, faults = browser.new_context(viewport={"width": 360, "height": 720}, has_touch=True, is_mobile=True), []
    context.set_default_timeout(1000 * PATIENCE_S)
    expect.set_options(timeout=1000 * PATIENCE_S)  # until the next module's browser sets its own
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: HOST in request.url or faults.append(request.url))
    context.on("response", lambda got: got.status < 400 or "/api/" in got.url or faults.append(got.url))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults
