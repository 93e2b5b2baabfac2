"""Why a request was not carried out, in each language of the pages."""

from __future__ import annotations

from rules.values.refusals import Reason
from rules.wording import LANGUAGES, refusal_words

WORDS = {  # the HTTP status, English and Italian
    "invalid": (422, "Not understood: {}", "Valore non valido: {}"),
    "not_found": (404, "There is no such page, match or call", "Pagina, partita o segnalazione inesistente"),
    "other_match": (409, "Another match has begun", "È iniziata un'altra partita"),
    "no_picture": (409, "The camera cannot see the table now", "La telecamera ora non vede il tavolo"),
    "no_piece": (409, "That piece is not in sight", "Quel pezzo non è visibile"),
    "no_spot": (409, "Put the ball on a painted spot, and let go", "Metti la palla su un dischetto e lasciala"),
    "no_replay": (404, "There is no replay of that moment", "Non c'è un replay di quel momento"),
    "disk_full": (507, "The disk is full", "Il disco è pieno"),
    "still_recording": (409, "That match is still being recorded", "Quella partita è ancora in registrazione"),
    "not_paired": (401, "Only a paired referee may do that", "Può farlo solo un arbitro associato"),
    "wrong_pin": (403, "That is not this table's PIN", "Non è il PIN di questo tavolo"),
    "too_many_tries": (429, "Too many tries: wait a minute", "Troppi tentativi: attendi un minuto"),
    "wrong_origin": (403, "Pages of other sites may not use this table", "Altri siti non possono usare questo tavolo"),
    "wrong_host": (421, "Add this name to the setting host_names", "Aggiungi questo nome all'impostazione host_names"),
    "too_large": (413, "The request is too large", "La richiesta è troppo grande"),
}
# What people type on the pages. The readers of these values name the cause in English only.
TYPED = {
    "pitch": "scrivi lunghezza e larghezza del campo, come 1200x800 o 120x80cm",
    "camera_height": "scrivi un'altezza da 300 a 6000 mm, come 1450 o 145cm",
    "corners": "i quattro angoli devono formare un quadrilatero nell'immagine",
    "half_minutes": "un tempo dura da 0,1 a 90 minuti",
    **dict.fromkeys(("home", "away"), "un nome ha da 1 a 60 caratteri stampabili"),
}


class Declined(Exception):
    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        if isinstance(reason, Reason):
            self.status, self.words = 409, {language: refusal_words(reason, language) for language in LANGUAGES}
        else:
            self.status, english, italian = WORDS[reason]
            self.words = {"en": english.format(detail), "it": italian.format(TYPED.get(detail.split(":")[0], detail))}
