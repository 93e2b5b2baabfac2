from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.desk.venue import DeskBench, TableBench


class Venue:
    def __init__(self, folder):
        self.folder, self.opened = folder, []

    def desk(self, **options):
        self.opened.append(DeskBench(self.folder / "desk", **options))
        return self.opened[-1]

    def table(self, name, **options):
        self.opened.append(TableBench(self.folder / f"table-{name}", **options))
        return self.opened[-1]

    def hall(self, count, **options):
        desk = self.desk(**options)
        return desk, [desk.admit(self.table(n)) for n in range(count)]


@pytest.fixture
def venue(tmp_path, caplog):
    yield (venue := Venue(tmp_path))
    with ThreadPoolExecutor(8) as closing:
        list(closing.map(lambda each: each.close(), venue.opened))
    assert [record.exc_text for record in caplog.get_records("call") if record.exc_info] == []
