"""The catalogue of the Device page, the card and the boot partition's file."""

from __future__ import annotations

from pathlib import Path

from service.wording.catalogue import Catalogue

PAGES = Path(__file__).with_name("pages")
CATALOGUE = Catalogue(PAGES)


class CardFileError(ValueError):
    """Why a file on the memory card was not used, in every language. `key` is under bootFile.errors."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.words = CATALOGUE.translations(f"bootFile.errors.{key}", **values)
        super().__init__(key)

    def __str__(self) -> str:
        return self.words["en"]

    def at(self, key: str, /, **values: object) -> CardFileError:
        """Put a place, such as a line's number, before the cause."""
        places = CATALOGUE.translations(f"bootFile.errors.{key}", **values)
        self.words = {language: f"{places[language]}: {text}" for language, text in self.words.items()}
        return self
