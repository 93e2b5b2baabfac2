"""A desk whose log is damaged starts, serves all that can be read, and says what was lost."""

import os
import random
import shutil
import string

import pytest
from playwright.sync_api import expect

from benchmarks.faults import change_a_letter
from service.desk.server import results
from service.desk.server.competition.state import competition_of
from service.desk.server.competition.views import competition_view
from service.desk.server.desk_log import DeskLog
from service.desk.server.tournament import Tournament
from service.desk.server.views import table_view
from service.settings import Settings
from service.storage.recent_rows import HEADER
from service.storage.sqlite_pages import PAGE
from tests.service.desk.test_competition import play, set_up, view
from tests.service.desk.test_release import RELEASE


def zero(log, page):
    with log.open("r+b") as file:
        file.seek(page * PAGE)
        file.write(bytes(PAGE))


def read_all(folder):
    """Return the exported results and whether rows are said to be lost, having built every view."""
    log = DeskLog(folder)
    try:
        tournament = Tournament(log)
        results.disputed(tournament)
        for number in tournament.tables_shown():
            table_view(tournament, number)
        if competition := competition_of(tournament):
            competition_view(competition)
        exported = results.games_csv(tournament, Settings()), results.ties_csv(tournament, Settings())
        return exported, any(loss["rows"] for loss in log.losses.values())
    finally:
        log.close()


@pytest.fixture
def played(venue):
    """The folder of a desk that has run Swiss rounds with a late entry, and a knock-out."""
    desk = venue.desk()
    set_up(desk, 5, system="swiss", swiss_rounds=2, qualifiers=2, tables=3)
    play(desk, 1)
    set_up(desk, entries=[*view(desk)["settings"]["entries"], {"name": "Late"}])
    play(desk)
    desk.close()
    return venue.folder / "desk"


def test_any_zeroed_page_is_mended_from_the_second_copy_or_else_reported(played, tmp_path):
    whole, reported = read_all(played)[0], 0
    for page in range((played / "log.sqlite").stat().st_size // PAGE):
        for copied in (True, False):
            folder = shutil.copytree(played, tmp_path / f"{page}-{copied}")
            zero(folder / "log.sqlite", page)
            if not copied:
                os.truncate(folder / "log.recent", HEADER)
            exported, lost = read_all(folder)
            assert (exported, lost) == (whole, False) or (lost and not copied)
            reported += lost
    assert reported


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 200), marks=pytest.mark.slow)])
def test_one_changed_letter_does_not_stop_a_desk_of_the_first_release(tmp_path, seeds):
    for seed in seeds:
        folder = shutil.copytree(RELEASE / "desk", tmp_path / str(seed))
        change_a_letter(folder / "log.sqlite", random.Random(seed), string.ascii_lowercase)
        assert read_all(folder)[0][0].count(b"\n") > 1
        shutil.rmtree(folder)


@pytest.mark.slow
def test_the_organiser_is_told_of_an_emptied_log_and_spectators_are_not(venue, played, page):
    (played / "log.sqlite").write_bytes(b"")
    desk = venue.desk()
    page.goto(f"{desk.url}/screen")
    expect(page.locator("#top")).to_contain_text("Won by P1")
    expect(page.locator("#notices")).to_be_empty()
    page.goto(desk.url)
    expect(page.locator("#notices")).to_contain_text("The desk's log was empty or missing. Nothing was lost.")
    page.get_by_role("button", name="Understood").click()
    expect(page.locator("#notices")).to_be_empty()
