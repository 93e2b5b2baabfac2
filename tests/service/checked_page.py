"""A browser's page that fails its test if anything goes wrong in it."""

from contextlib import contextmanager

from tests.service.web.table_bench import HOST


@contextmanager
def checked_page(browser, timeout_ms=60_000, **device):
    """Fails on a script's error, a missing file, a breach of the page's policy, or a request to another host."""
    context, faults = browser.new_context(has_touch=True, **device), []
    context.set_default_timeout(timeout_ms)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: HOST in request.url or faults.append(request.url))
    context.on("response", lambda got: got.status < 400 or "/api/" in got.url or faults.append(got.url))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults
