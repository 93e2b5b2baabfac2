"""A list of log entries whose older pages are compressed about twentyfold, so that hours of play fit in memory."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import overload

from rules.values.events import Entry

PAGE = 256  # entries


class CompressedEntries(Sequence[Entry]):
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        """Keep the given entries uncompressed, so that a table that is restarting comes back quickly."""
        given = [*entries]
        self._pages: list[list[Entry] | bytes] = [given[at : at + PAGE] for at in range(0, len(given) + 1, PAGE)]
        self._length = len(given)

    def append(self, entry: Entry) -> None:
        last = self._page(-1)
        last.append(entry)
        self._length += 1
        if len(last) == PAGE:
            self._pages.append([])
            # The page just filled stays uncompressed, since most reads are of the newest entries.
            if len(self._pages) > 2 and isinstance(older := self._pages[-3], list):
                self._pages[-3] = zlib.compress(pickle.dumps(older), 1)

    def since(self, start: int) -> Iterator[Entry]:
        for number in range(start // PAGE, len(self._pages)):
            yield from self._page(number)[max(start - number * PAGE, 0) :]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Entry]:
        return self.since(0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and [*self] == [*other]

    @overload
    def __getitem__(self, index: int) -> Entry: ...

    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...

    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            wanted = range(self._length)[index]
            return [*islice(self.since(wanted.start), len(wanted))] if wanted.step == 1 else [*self][index]
        number, line = divmod(range(self._length)[index], PAGE)
        return self._page(number)[line]

    def _page(self, number: int) -> list[Entry]:
        page = self._pages[number]
        return page if isinstance(page, list) else pickle.loads(zlib.decompress(page))  # only bytes pickled here
