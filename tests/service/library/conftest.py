import pytest
from playwright.sync_api import expect

from tests.service.checked_page import checked_page
from tests.service.library.phones import PATIENCE_S, LibraryBench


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
    expect.set_options(timeout=1000 * PATIENCE_S)  # until the next module's browser sets its own
    with checked_page(browser, 1000 * PATIENCE_S, viewport={"width": 360, "height": 720}, is_mobile=True) as page:
        yield page
