"""Pairings and entry lists, as spreadsheets save them."""

import io
import zipfile

import openpyxl
import pytest

from service.desk.server.spreadsheets.routes import preview, read_rounds
from service.table.declines import Declined

GAMES = [(1, "Niccolò D'Amico", "Éric"), (3, "Rossi, Anna", "Müller")]
PLAIN = 'table,home,away\n1,Niccolò D\'Amico,Éric\n3,"Rossi, Anna",Müller\n'
ITALIAN = "Trofeo di Forlì;;\r\n;;\r\nTavolo;Casa;Ospiti\r\n1;Niccolò D'Amico;Éric\r\n3;Rossi, Anna;Müller\r\n;;\r\n"

# Read as Windows-1252, each of these has only the letters of some western language.
LOOK_WESTERN = "Kovač Babič Kučera Čech Petrović Němec Ondřej Soňa Zieliński Dębski Erdős Szűcs Bălan Mureşan Şerban"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(text):
    return [[tuple(filter(None, game.values())) for game in each["games"]] for each in read_rounds(text.encode())]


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
        ITALIAN.replace("Tavolo", "Tav.").replace("\n3;", "\nTav. 3;").encode(),
        ITALIAN.replace("3;", "2;Neri;BYE\r\n;riposa;Verdi\r\n4;Gialli;-\r\n3;").encode(),
        workbook(
            Notes=[["Lunch at one"]],
            Draw=[["Cup"], [], [None, "Table", "Home", "Away"], *([None, float(n), *two] for n, *two in GAMES)],
        ),
    ],
)
def test_each_form_gives_the_same_pairings(data):
    (only,) = read_rounds(data)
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
        (b"PK\x03\x04", "Save it as .xlsx or CSV"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "Save it as .xlsx or CSV"),
        (b"1,Ada,Forli,Bea,Roma\n2,Cy,Pisa,Di,Bari", "which columns"),
        (b"home,away\n" + b"a,b\n" * 6000, "too long"),
        (b"table,home,away\n1,a,b\n\n1,c,d", "Line 4: table 1 already"),
        (b"table,home,away\none,a,b", "Line 2: “one” is not a table"),
        (b"table,home,away\n1,a,#N/A", "Line 2: “#N/A” is not a name"),
        (b"table,home,away\n1,Rossi, Anna,b", "Line 2 has more cells"),
        (b'table,home,away\n1,a,"b\n2,c,d', "Line 2: a quotation mark"),
        (b"table,home,home,away\n1,a,b,c", "Line 1: two columns"),
        (b"table,home,away\n1,a," + b"b" * 61, "is not a name"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(data, words):
    with pytest.raises(Declined) as refused:
        read_rounds(data)
    assert words in refused.value.words["en"]


def test_rounds_lie_under_titles_each_with_its_own_order_of_columns():
    rows = [
        "Winter cup",
        "1° turno",
        "Table,Home,Away",
        "1,a,b",
        "Group B",
        "2,c,d",
        "Round 2",
        "Away,Home,Table",
        "a,c,3",
    ]
    rounds = read_rounds("\n".join([*rows, "Afternoon", "b,d,3"]).encode())
    assert [(each["name"], [(game["table"], game["home"]) for game in each["games"]]) for each in rounds] == [
        ("1° turno", [(1, "a"), (2, "c")]),
        ("Round 2", [(3, "c")]),
        ("Afternoon", [(3, "d")]),
    ]
    assert read("Home,Away\nRound 1,\na,b\nRound 2,\nb,a") == [[(1, "a", "b")], [(1, "b", "a")]]


def test_a_round_s_number_is_the_same_however_it_is_written():
    assert len(read("Round;Home;Away\n1;a;b\n1,0;c;d\n01;e;f\n\uff11;g;h")) == 1


def test_five_columns_with_no_headings_are_a_team_match_if_the_teams_go_with_four_games():
    assert read("\n".join(f"{n},a{n},b{n},X,Y" for n in range(1, 5)))[0][3] == (4, "a4", "b4", "X", "Y")


def words(found):
    return [each["en"] for each in found["warnings"]]


def test_the_preview_warns_of_a_player_alone_or_twice():
    found = preview(b"Table,Home,Away\n1,Ada,Bea\n2,ADA,Cy\n3,Di,\n4,Ed,bye", "pairings")
    assert found["rounds"][0]["byes"] == ["Di", "Ed"]
    assert words(found) == [
        "Line 4: Di has no opponent, and is taken to have a bye",
        "Ada appears twice in one round (–)",
    ]


@pytest.mark.parametrize(("encoding", "names"), [("cp1250", ("Šťastný", "Łukasz")), ("cp1253", ("Νίκος", "Σπύρος"))])
def test_the_organiser_says_which_encoding_and_what_each_column_is(encoding, names):
    data = "Tisch;Heim;Verein;Gast\n7;{};X;{}\n8;a;Y;b".format(*names).encode(encoding)
    unaided = preview(data, "pairings")
    assert (unaided["encoding"], unaided["rounds"], bool(unaided["problem"])) == ("cp1252", [], True)
    game, _ = preview(data, "pairings", encoding, columns="table,home,,away")["rounds"][0]["games"]
    assert (game["table"], game["home"], game["away"]) == (7, *names)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1250", name) for name in ("Dvořák", "Łukasz", "Černý", "Wałęsa", "Šťastný")),
        *(("cp1250", name) for name in LOOK_WESTERN.split()),
        ("mac_roman", "López"),
        *(("cp1253", "Νίκος"), ("cp1251", "Иван"), ("cp1254", "Şahin"), ("mac_roman", "Niccolò"), ("cp850", "Niccolò")),
    ],
)
def test_a_name_in_another_code_page_is_not_taken_for_a_western_one(encoding, name):
    data = f"Table,Home,Away\n1,{name},Ada".encode(encoding)
    with pytest.raises(Declined, match="which_encoding"):
        read_rounds(data)
    assert "Choose its encoding" in preview(data, "pairings")["problem"]["en"]
    assert preview(data, "pairings", encoding)["rounds"][0]["games"][0]["home"] == name
    assert [(each["games"][0]["home"], each["assumed_encoding"]) for each in read_rounds(data, encoding)] == [
        (name, None)
    ]


def test_western_names_are_read_and_listed_for_checking():
    names = ["Niccolò", "João", "Müller", "Søren", "Françoise", "Núñez", "Hélène", "Weiß"]
    names += ["Noè", "Forlì", "Cantù", "Nicolò", "Antònia", "Inês", "Simões", "Loïc", "Bjørn", "Kjær", "Brûlé", "Iñaki"]
    assert read_rounds("Home,Away\nNoè,Ada".encode("cp1252"))[0]["assumed_encoding"] == "cp1252"
    found = preview("\n".join(["N°;Nome;Quota", *(f"1;{name};£5 €6" for name in names)]).encode("cp1252"), "entries")
    assert [each["name"] for each in found["entries"]] == found["spellings"] == names


def test_a_table_that_comes_again_is_a_later_wave_unless_a_player_does_too():
    found = preview(b"Table,Home,Away\n1,a,b\n2,c,d\n1,e,f", "pairings")
    assert ([game["table"] for game in found["rounds"][0]["games"]], "waves" in words(found)[0]) == ([1, 2, 1], True)
    assert "table 1 already" in preview(b"Table,Home,Away\n1,a,b\n2,c,d\n1,a,c", "pairings")["problem"]["en"]


def test_a_group_s_title_is_no_player_and_a_seed_of_0_is_no_seed():
    found = preview(b"Girone A;\nName;Seed\nAda;0\nBea;2\nGirone B;\nCy;1", "entries")
    assert [(each["name"], each["group"]) for each in found["entries"]] == [("Cy", 1), ("Bea", 0), ("Ada", 0)]


def test_the_organiser_s_word_overrules_the_headings_and_chooses_the_sheet():
    data = workbook(
        Saturday=[["Home", "Away"], ["a", "b"]], Sunday=[["Home", "Away"], ["c", "d"], ["Home", "Away"], ["e", "f"]]
    )
    found = preview(data, "pairings", sheet=1, columns="away,home")
    assert (found["sheets"], found["encoding"]) == (["Saturday", "Sunday"], None)
    assert [game["home"] for game in found["rounds"][0]["games"]] == ["d", "f"]


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 21_000_000)
    assert "too long" in preview(file.getvalue(), "entries")["problem"]["en"]


ENTRIES = [("Éric Petit", "Liège"), ("Anna Rossi", "Forlì"), ("Jo Smith", None)]


@pytest.mark.parametrize(
    "data",
    [
        "Name,Club\nÉric Petit,Liège\nAnna Rossi,Forlì\nJo Smith,".encode("utf-8-sig"),
        "Iscritti;;\r\n;;\r\nNome;Cognome;Società\r\nÉric;Petit;Liège\r\nAnna;Rossi;Forlì\r\nJo;Smith;\r\nTotale;3;".encode(
            "cp1252"
        ),
        "Players\nSeed\tPlayer\tClub\n\tJo Smith\t\n10\tAnna  Rossi\tForlì\n2.0\tÉric Petit\tLiège".encode("utf-16"),
        "Player;Punti;Club\nJo Smith;n/a;\nAnna Rossi;9,875E+02;Forlì\nÉric Petit;1.204;Liège\nDate: 1/2;;".encode(),
        workbook(
            List=[
                ["Cup"],
                ["Club", "Name", "Ranking"],
                ["Forlì", "Anna Rossi", 7],
                [None, "Jo Smith"],
                ["Liège", "Éric Petit", 3],
            ]
        ),
    ],
)
def test_each_form_gives_the_same_entries_in_the_order_of_seeding(data):
    assert [(each["name"], each["club"]) for each in preview(data, "entries")["entries"]] == ENTRIES


@pytest.mark.parametrize("text", ["Ada\nRossi, Bea\nCy", "1;Ada\n2;Rossi, Bea\n3;Cy", 'Name\nAda\n"Rossi, Bea"\nCy'])
def test_a_bare_list_of_names_is_an_entry_list(text):
    assert [each["name"] for each in preview(text.encode(), "entries")["entries"]] == ["Ada", "Rossi, Bea", "Cy"]


def test_an_entry_list_names_what_is_wrong_with_it():
    assert words(preview(b"Name,Group\nAda,B\nada,1", "entries")) == ["Ada appears twice"]
    problems = [preview(data, "entries")["problem"]["en"] for data in (b"Name,Seed\nAda,top", b"Ada,Rossi\nBea,Neri")]
    assert (problems[0][:20], problems[1][:29]) == ("Line 2: “top” is not", "It is not clear which columns")
