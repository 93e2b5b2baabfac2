import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from service.web.shell import serve_page_files
from tests.service.checked_page import checked_page
from tests.service.web.table_bench import HOST, Bench

# Records the tones, spoken words and vibrations that a page plays, for a test to read.
RECORD_ALERTS = """
window.heard = [];
for (const [kind, note] of [[OscillatorNode, (node) => node.frequency.value], [AudioBufferSourceNode, () => "word"]]) {
  const start = kind.prototype.start;
  kind.prototype.start = function (...details) { heard.push(note(this)); return start.apply(this, details); };
}
window.decoded = 0;
const decode = BaseAudioContext.prototype.decodeAudioData;
BaseAudioContext.prototype.decodeAudioData = function (bytes) {
  return decode.call(this, bytes).finally(() => ++decoded);
};
window.buzzes = 0;
navigator.vibrate = () => ++buzzes;
"""


@pytest.fixture
def start(tmp_path):
    """Starts a table. Each uses the data that the last one left."""
    started = []

    def start(*details, **options):
        for bench in started:
            bench.close()
        started.append(Bench(tmp_path / "data", *details, **options))
        serve_page_files(started[-1]._server.config.app, "desk")  # as the desk link would
        return started[-1]

    yield start
    for bench in started:
        bench.close()
        assert bench.session.failure is None


@pytest.fixture
def table(start):
    return start()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
        )


@pytest.fixture
def page(browser):
    with checked_page(browser, viewport={"width": 1180, "height": 820}) as page:
        page.context.add_init_script(RECORD_ALERTS)
        yield page
