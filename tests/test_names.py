"""A class name has one meaning, so that a search for it finds one thing."""

import re
from collections import Counter

from tests.paths import ROOT

PACKAGES = ("calibration", "models", "rules", "service", "simulation", "vision")


def test_no_public_class_name_is_defined_twice():
    sources = (file.read_text("utf-8") for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    counts = Counter(name for source in sources for name in re.findall(r"^class ([A-Z]\w*)", source, re.MULTILINE))
    assert len(counts) > 100
    assert [name for name, count in counts.items() if count > 1] == []
