"""Pairings from a CSV as spreadsheets save it."""

import pytest

from service.desk.server.pairings_csv import read_pairings
from service.table.declines import Declined

GAMES = [(1, "Niccolò D'Amico", "Éric"), (3, "Rossi, Anna", "Müller")]
PLAIN = 'table,home,away\n1,Niccolò D\'Amico,Éric\n3,"Rossi, Anna",Müller\n'
ITALIAN = "Trofeo di Forlì;;\r\n;;\r\nTavolo;Casa;Ospiti\r\n1;Niccolò D'Amico;Éric\r\n3;Rossi, Anna;Müller\r\n;;\r\n"


def read(text):
    return [[tuple(filter(None, game.values())) for game in each["games"]] for each in read_pairings(text.encode())]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        ITALIAN.encode("cp1252"),
        ITALIAN.replace(";", "\t").encode("utf-16"),
        ITALIAN.replace("\r\n", "\r").encode(),
        f"sep=;\n{ITALIAN}Stampato il 17/05/2026;;\n".encode(),
        ITALIAN.replace("Tavolo;Casa;Ospiti\r\n", "").encode(),
        ITALIAN.replace("1;N", "Tavolo 01; N").replace("3;", "2;;\r\n3,0;").replace("ò", "o\u0300").encode(),
        ";Giocatore 2;Ora;N° tavolo;Giocatore 1\n;Éric;9:30;1;Niccolò D'Amico\n;Müller;9:30;3;Rossi, Anna".encode(),
    ],
)
def test_each_form_gives_the_same_pairings(data):
    (only,) = read_pairings(data)
    assert [(game["table"], game["home"], game["away"]) for game in only["games"]] == GAMES


def test_merged_cells_name_rounds_and_teams_once():
    rows = ["round,table,home team,home,away,away team", "1,1,X,a,b,Y", ",2,,c,d,", ",3,,e,f,", ",4,,g,h,", ",5,,i,j,"]
    first, second = read("\n".join([*rows, rows[0], "2,1,,a,d,"]))
    assert first[3:] == [(4, "g", "h", "X", "Y"), (5, "i", "j")]
    assert second == [(1, "a", "d")]


def test_with_no_table_column_they_go_in_order():
    assert read("Home team,Away team\na,b\nc,d") == [[(1, "a", "b"), (2, "c", "d")]]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "No pairings"),
        (b"PK\x03\x04", "not a CSV"),
        (b"table,home,away\n1,a,b\n\n1,c,d", "Line 4: table 1 already"),
        (b"table,home,away\none,a,b", "Line 2: “one” is not a table"),
        (b"table,home,away\n1,a,#N/A", "Line 2: “#N/A” is not a name"),
        (b"table,home,away\n1,a,", "Line 2: a player is missing"),
        (b"table,home,away\n1,Rossi, Anna,b", "Line 2 has more cells"),
        (b'table,home,away\n1,a,"b\n2,c,d', "Line 2: a quotation mark"),
        (b"table,home,home,away\n1,a,b,c", "Line 1: two columns"),
        (b"table,home,away\n1,a," + b"b" * 61, "is not a name"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(data, words):
    with pytest.raises(Declined) as refused:
        read_pairings(data)
    assert words in refused.value.words["en"]
