// The page that prints a team match's score sheet.

import { fetchApi } from "/pages/web/lib/api.js";
import { el } from "/pages/web/lib/dom.js";
import { language } from "/pages/web/lib/text.js";
import { fitToPage } from "/pages/web/views/score-sheet.js";
import { teamScoreSheet } from "./team-score-sheet.js";
import { deskMessages } from "./tie.js";

function draw(tie) {
  document.title = `${deskMessages.teamSheet} · ${tie.teams.home} – ${tie.teams.away}`;
  return teamScoreSheet(tie);
}

const id = new URLSearchParams(location.search).get("tie") ?? "-";
const content = await fetchApi("GET", `/ties/${encodeURIComponent(id)}`).then(draw, (declined) => el("p", {}, declined.words?.[language] ?? deskMessages.noAnswer));
fitToPage(document.body.appendChild(el("main", {}, content)));
