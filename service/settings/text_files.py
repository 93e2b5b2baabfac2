"""Decodes the text files that people save from editors and spreadsheets."""

from __future__ import annotations

from functools import partial

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the last is Notepad's "ANSI", and Excel's in western Europe
PADDING = " \t\u00a0\u202f\u200b\ufeff\x1a"  # invisible characters that editors leave round a value


def decode_text(data: bytes) -> str:
    """Return a file's text, or raise ValueError with words that name the cause."""
    if data.startswith((b"{\\rtf", b"PK\x03\x04", b"%PDF")):
        raise ValueError("it is a word processor's document: save it as plain text")
    # A few names are too little for the library's statistics, which then misread even valid UTF-8. With a sample of
    # one character and no limit on noise, it goes by the byte-order mark and by which encodings are valid.
    # UTF-16 with no mark, which has a zero in its first character, does need the statistics.
    by_validity = partial(from_bytes, steps=1, chunk_size=1, threshold=99, cp_isolation=ENCODINGS)
    match = (from_bytes if 0 in data[:2] else by_validity)(data, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise ValueError("it is not text in a known encoding: save it as UTF-8")
    return str(match)
