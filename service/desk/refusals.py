"""Why the desk, or a table's link to it, did not do as it was asked, in each language of the pages."""

from __future__ import annotations

from service.table.declines import Declined

WORDS = {  # the HTTP status, English and Italian
    "not_organiser": (401, "Only the organiser may do that", "Può farlo solo l'organizzatore"),
    "wrong_pin": (403, "That is not this role's PIN", "Non è il PIN di questo ruolo"),
    "bad_code": (422, "That code has a slip in it. Check its 16 characters", "Codice errato: controlla i 16 caratteri"),
    "old_code": (403, "The desk does not take that code. Read it again", "La direzione rifiuta il codice: rileggilo"),
    "no_desk": (
        502,
        "No desk answers at {0}. Is it running, and on this network?",
        "Nessuna direzione risponde a {0}. È accesa, e su questa rete?",
    ),
    "desk_away": (409, "The desk cannot be reached now", "La direzione ora non è raggiungibile"),
    "number_taken": (
        409,
        "Table {0} has already joined. Choose another number, or remove it at the desk",
        "Il tavolo {0} è già collegato. Scegli un altro numero, o rimuovilo dalla direzione",
    ),
    "hall_full": (409, "A desk takes {0} tables at most", "Una direzione accetta al massimo {0} tavoli"),
    "no_table": (409, "Table {0} has not joined the desk", "Il tavolo {0} non è collegato alla direzione"),
    "table_away": (409, "Table {0} is offline", "Il tavolo {0} non è in linea"),
    "table_twice": (422, "Table {0} has two pairings", "Il tavolo {0} ha due abbinamenti"),
    "not_four": (
        422,
        "{0} – {1} needs four tables, and has {2}",
        "{0} – {1} richiede quattro tavoli, e ne ha {2}",
    ),
    "one_team": (422, "Table {0} names only one team", "Il tavolo {0} indica una sola squadra"),
    "unfinished": (409, "A match is unfinished on these tables: {0}", "Partita non conclusa su questi tavoli: {0}"),
    "none_ready": (409, "No table is waiting for that half", "Nessun tavolo attende quel tempo"),
    "not_due": (409, "The team match is not at that point", "L'incontro a squadre non è a quel punto"),
    "other_goals": (409, "The goals have changed. Look again", "Le reti sono cambiate: ricontrolla"),
    "kick_offs": (422, "Each team kicks off on two tables (3.4.3)", "Ogni squadra batte su due tavoli (3.4.3)"),
    "not_text": (422, "That file is not a CSV. Save it as CSV", "Il file non è un CSV: salvalo come CSV"),
    "no_pairings": (
        422,
        "No pairings were found. The columns are table, home and away",
        "Nessun abbinamento trovato. Le colonne sono tavolo, casa e ospiti",
    ),
    "open_quote": (422, "Line {0}: a quotation mark is never closed", "Riga {0}: virgolette mai chiuse"),
    "column_twice": (422, "Line {0}: two columns mean “{1}”", "Riga {0}: due colonne indicano “{1}”"),
    "too_wide": (
        422,
        "Line {0} has more cells than there are columns. Put quotation marks round a name with “{1}” in it",
        "La riga {0} ha più celle che colonne. Metti tra virgolette i nomi che contengono “{1}”",
    ),
    "bad_table": (422, "Line {0}: “{1}” is not a table's number", "Riga {0}: “{1}” non è un numero di tavolo"),
    "bad_name": (422, "Line {0}: “{1}” is not a name", "Riga {0}: “{1}” non è un nome valido"),
    "no_player": (422, "Line {0}: a player is missing", "Riga {0}: manca un giocatore"),
    "line_twice": (422, "Line {0}: table {1} already has a pairing", "Riga {0}: il tavolo {1} ha già un abbinamento"),
}


class Refusal(Declined):
    def __init__(self, reason: str, *details: object) -> None:
        Exception.__init__(self, reason)
        self.reason = reason
        self.status, english, italian = WORDS[reason]
        self.words = {"en": english.format(*details), "it": italian.format(*details)}
