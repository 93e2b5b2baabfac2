// The page of one match's score sheet.

import { fetchApi } from "./lib/api.js";
import { el } from "./lib/dom.js";
import { language, messages, teamName } from "./lib/text.js";
import { fitToPage, scoreSheet } from "./views/score-sheet.js";

function draw(sheet) {
  document.title = `${messages.scoreSheet} · ${teamName(sheet, "home")} – ${teamName(sheet, "away")}`;
  return scoreSheet(sheet);
}

const id = new URLSearchParams(location.search).get("match");
const request = id ? fetchApi("GET", `/matches/${encodeURIComponent(id)}`) : fetchApi("GET", "/matches").then(([current]) => current);
const main = el("main", {}, await request.then(draw, (declined) => el("p", {}, declined.words?.[language] ?? messages.noAnswer)));
document.body.append(main);
fitToPage(main);
