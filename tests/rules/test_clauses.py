"""The table of clauses in docs/rules.md must say what the code and the tests do."""

import re

from rules.match import OFFENCES
from tests.paths import ROOT

CLAUSE = re.compile(r"(?<![\d.])\d{1,2}([._])\d\1\d{1,2}(?!\d|\.\d)")
ROWS = re.findall(
    r"^\| ([\d., ]+) \| (automatic|proposed|sanction|referee) \|", (ROOT / "docs/rules.md").read_text(), re.M
)
STATUS = {clause: status for clauses, status in ROWS for clause in clauses.split(", ")}
# How many clauses each section of each rule has. The rulebook has no 3.4.4.
SECTIONS = [
    (4, 3, 2, 3),
    (10, 3, 8, 3, 1),
    (4, 3, 4, 6),
    (4, 6, 10),
    (3, 6, 7, 3, 2, 3),
    (3, 14),
    (4, 2, 2),
    (13,),
    (7, 9),
    (1, 9),
    (2, 6),
    (2, 8, 3, 6, 11, 8),
    (5, 15),
    (3, 9),
    (3, 8),
    (6, 11),
    (3,),
]


def cited(folder, but=()):
    files = [path for path in (ROOT / folder).rglob("*.py") if not {*path.parts} & {*but, "test_clauses.py"}]
    return {found[0].replace("_", ".") for path in files for found in CLAUSE.finditer(path.read_text(encoding="utf-8"))}


def having(*statuses):
    return {clause for clause, status in STATUS.items() if status in statuses}


def test_every_clause_of_the_rulebook_is_listed_once():
    rulebook = [
        f"{rule}.{section}.{clause + 1}"
        for rule, sections in enumerate(SECTIONS, 1)
        for section, clauses in enumerate(sections, 1)
        for clause in range(clauses)
    ]
    rulebook.remove("3.4.4")
    assert sorted(clause for clauses, _ in ROWS for clause in clauses.split(", ")) == sorted(rulebook)


def test_nothing_cites_a_clause_that_is_not_listed():
    assert (cited("rules") | cited("tests/rules")) - STATUS.keys() == set()


def test_what_is_automatic_or_proposed_is_in_the_logic_and_in_a_test():
    assert having("automatic", "proposed") - cited("rules", but=("costs.py",)) == set()
    assert having("automatic", "proposed") - cited("tests/rules") == set()


def test_the_referee_can_give_every_sanction_and_no_other():
    assert having("sanction") - {*OFFENCES} == set()
    assert having("referee") & {*OFFENCES} == set()
