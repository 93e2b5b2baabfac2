// A team match's score sheet, to print and sign.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { dateText, messages, TEAMS } from "/pages/web/lib/text.js";
import { groupTitle } from "./result-text.js";
import { deskMessages, difference, roundTitle, scoreText, stageText } from "./tie.js";

const row = (cell) => (cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
const list = (title, headings, rows) =>
  el("section", {}, el("h2", {}, title), rows.length ? el("table", {}, el("thead", {}, row("th")(headings)), el("tbody", {}, rows.map(row("td")))) : el("p", {}, messages.none));

export function teamScoreSheet(tie) {
  const name = (holder, team) => el("bdi", {}, holder[team]);
  const note = (table) => (table.by_hand ? ` (${deskMessages.byHand})` : table.full_time ? "" : ` (${messages.unfinished})`);
  const games = tie.tables.map((table) => [table.number, name(table, "home"), name(table, "away"), table.begun ? scoreText(table.score) + note(table) : ""]);
  const begun = tie.tables.some((table) => table.begun); // if not, the figures are left to be written in
  const totals = [deskMessages.goalDifference, ...TEAMS.map((team) => begun && difference(tie, team)), begun && scoreText(tie.goals)];
  const cards = tie.tables.flatMap((table) => table.cards.map((card) => [table.number, name(table, card.team), messages.periods[card.period], messages.cards[card.card]]));
  const allCardsKnown = tie.tables.every((table) => table.begun && !table.by_hand);
  const shooters = TEAMS.map((team) => tie.shooters?.[team]);
  const over = tie.stage === "over";
  return [
    el("header", {}, el("h1", {}, deskMessages.teamSheet), el("p", {}, [tie.competition, roundTitle(tie.round), groupTitle(tie.group), dateText(tie.date)].filter(Boolean).join(" · "))),
    el("div", { id: "result" }, name(tie.teams, "home"), el("strong", { class: !begun && "blank" }, begun ? scoreText(tie.games) : "–"), name(tie.teams, "away")),
    begun && el("p", { id: "outcome", class: over ? "" : "provisional" }, over ? stageText(tie) : messages.provisional),
    tie.ordered_by && el("p", {}, deskMessages.orderedBy[tie.ordered_by]),
    shooters.every(Boolean) && el("p", {}, `${deskMessages.shootsFor}: ${shooters.join(" – ")}`),
    list(messages.matches, [deskMessages.table, tie.teams.home, tie.teams.away, messages.score], [...games, totals]),
    list(messages.decisions.book, [deskMessages.table, "", messages.period, ""], allCardsKnown ? cards : [...cards, Array(4).fill("\u00a0")]),
    el("div", { id: "signatures" }, [...TEAMS.map((team) => format(deskMessages.captain, { team: tie.teams[team] })), deskMessages.headReferee].map((who) => el("div", { class: "signature" }, who))),
    el("footer", {}, `flickref · ${tie.id}`, button(messages.print, () => print(), { class: "primary" })),
  ];
}
