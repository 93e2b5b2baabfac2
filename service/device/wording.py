"""The catalogue of the Device page, the card and the boot partition's file."""

from __future__ import annotations

from pathlib import Path

from service.wording.catalogue import Catalogue

PAGES = Path(__file__).with_name("pages")
CATALOGUE = Catalogue(PAGES)
