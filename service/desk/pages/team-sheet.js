// A team match's score sheet, to print and sign.

import { difference, roundTitle, scoreText, stageWords, words } from "./tie.js";
import { ask } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { dateText, language, say, TEAMS } from "/pages/web/lib/words.js";

const row = (cell) => (cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
const list = (title, headings, rows) =>
  el("section", {}, el("h2", {}, title), rows.length ? el("table", {}, el("thead", {}, row("th")(headings)), el("tbody", {}, rows.map(row("td")))) : el("p", {}, say.none));

function draw(tie) {
  const name = (holder, team) => el("bdi", {}, holder[team]);
  const note = (table) => (table.by_hand ? ` (${words.byHand})` : table.full_time ? "" : ` (${say.unfinished})`);
  const games = tie.tables.map((table) => [table.number, name(table, "home"), name(table, "away"), scoreText(table.score) + note(table)]);
  const totals = [words.goalDifference, ...TEAMS.map((team) => difference(tie, team)), scoreText(tie.goals)];
  const cards = tie.tables.flatMap((table) => table.cards.map((card) => [table.number, name(table, card.team), say.periods[card.period], say.cards[card.card]]));
  const shooters = TEAMS.map((team) => tie.shooters?.[team]);
  const over = tie.stage === "over";
  document.title = `${words.teamSheet} · ${tie.teams.home} – ${tie.teams.away}`;
  return [
    el("header", {}, el("h1", {}, words.teamSheet), el("p", {}, [roundTitle(tie.round), dateText(tie.date)].filter(Boolean).join(" · "))),
    el("div", { id: "result" }, name(tie.teams, "home"), el("strong", {}, scoreText(tie.games)), name(tie.teams, "away")),
    el("p", { id: "outcome", class: over ? "" : "provisional" }, over ? stageWords(tie) : say.provisional),
    tie.ordered_by && el("p", {}, words.orderedBy[tie.ordered_by]),
    shooters.every(Boolean) && el("p", {}, `${words.shootsFor}: ${shooters.join(" – ")}`),
    list(say.matches, [words.table, tie.teams.home, tie.teams.away, say.score], [...games, totals]),
    list(say.decisions.book, [words.table, "", say.period, ""], cards),
    el("div", { id: "signatures" }, [...TEAMS.map((team) => format(words.captain, { team: tie.teams[team] })), words.headReferee].map((who) => el("div", { class: "signature" }, who))),
    el("footer", {}, `flickref · ${tie.id}`, button(say.print, () => print(), { class: "primary" })),
  ];
}

const id = new URLSearchParams(location.search).get("tie") ?? "-";
const content = await ask("GET", `/ties/${encodeURIComponent(id)}`).then(draw, (declined) => el("p", {}, declined.words?.[language] ?? words.noAnswer));
document.body.append(el("main", {}, content));
