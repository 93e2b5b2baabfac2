// The page that prints score sheets: one with `?match=`, or all of a round's with `?round=`, each on a page of its own.
// A pairing that has not begun gets a sheet to fill in by pen.

import { fetchApi } from "/pages/web/lib/api.js";
import { el } from "/pages/web/lib/dom.js";
import { language, messages, teamName, TEAMS } from "/pages/web/lib/text.js";
import { fitToPage, scoreSheet } from "/pages/web/views/score-sheet.js";
import { disagreementText, extraTimeText, groupTitle, teamsText } from "./result-text.js";
import { teamScoreSheet } from "./team-score-sheet.js";
import { deskMessages, roundTitle } from "./tie.js";

const [GOAL_LINES, CARD_LINES] = [10, 3];

const teamNote = ({ teams }) => teams && `${deskMessages.teamMatch}: ${teamsText(teams)}`;

const titled = (sheet) => ({ ...sheet, round: [roundTitle(sheet.round), groupTitle(sheet.group)].filter(Boolean).join(" · ") || null });

// Returns the usual sheet, with an empty box for the score and empty lines in place of its lists.
function blankSheet({ sheet, draw }) {
  const row = (cell, cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
  const lines = (title, headings, count) => el("section", {}, el("h2", {}, title), el("table", { class: "blank" }, el("thead", {}, row("th", headings)), el("tbody", {}, Array.from({ length: count }, () => row("td", headings.map(() => "\u00a0"))))));
  const outcome = `${messages.afterADraw}: ${(sheet.teams ? deskMessages.teamDraws : messages.draws)[draw]}`;
  const nodes = scoreSheet({ ...titled(sheet), final: true, by_hand: true }, { outcome, notes: [teamNote(sheet)].filter(Boolean) });
  nodes.find(({ id }) => id === "result").querySelector("strong").replaceWith(el("strong", { class: "blank" }, "–"));
  const headings = [messages.period, messages.clock, messages.team];
  const lists = [lines(messages.goals, [...headings, messages.score], GOAL_LINES), lines(messages.decisions.book, [...headings, ""], CARD_LINES), draw !== "stands" && lines(messages.periods.shoot_out, TEAMS.map((team) => teamName(sheet, team)), 1)];
  return nodes.flatMap((node) => (node.localName === "section" ? lists : node));
}

function playedSheet({ sheet, deleted }) {
  const { teams, winner, by_hand } = sheet;
  const [goldenGoal, shootOut] = extraTimeText(sheet);
  const notes = [teamNote(sheet), (teams || by_hand) && goldenGoal, (teams || by_hand) && shootOut, by_hand && deskMessages.byHandNote, disagreementText(sheet)].filter(Boolean);
  const winnerLine = winner ? `${messages.winner}: ${teamName(sheet, winner)}${sheet.forfeited_by ? messages.byForfeit : ""}` : messages.drawn;
  const outcome = deleted ? deskMessages.deletedNote : sheet.final && (teams || by_hand) ? winnerLine : undefined;
  // A team's goal in sudden death is told in a note, since it is not part of the game's score.
  const goals = sheet.goals.filter(({ period }) => !teams || period !== "sudden_death");
  const nodes = scoreSheet({ ...titled(sheet), goals }, { outcome, notes });
  return by_hand && !sheet.cards.length ? nodes.filter(({ localName }) => localName !== "section") : nodes; // the desk is not told of cards
}

const gameSheet = (result) => (result.begun || !result.draw ? playedSheet(result) : blankSheet(result));

async function oneSheet(id) {
  const result = await fetchApi("GET", `/results/${encodeURIComponent(id)}`);
  document.title = `${messages.scoreSheet} · ${TEAMS.map((team) => teamName(result.sheet, team)).join(" – ")}`;
  return [gameSheet(result)];
}

// The round is that of the result `like`, or else the latest with this name.
async function roundSheets(name, like) {
  const all = (await fetchApi("GET", "/results")).filter(({ sheet }) => sheet.pairing);
  const model = (all.find(({ id }) => id === like) ?? all.findLast(({ sheet }) => sheet.round === name))?.sheet;
  const results = all.filter(({ sheet, deleted }) => !deleted && sheet.round === model?.round && sheet.competition === model.competition && sheet.date === model.date);
  const ties = await Promise.all([...new Set(results.map(({ tie }) => tie).filter(Boolean))].map((id) => fetchApi("GET", `/ties/${id}`)));
  document.title = `${deskMessages.printSheets} · ${roundTitle(name)}`;
  return results.length ? [...ties.map(teamScoreSheet), ...results.map(gameSheet)] : [el("p", {}, deskMessages.noResults)];
}

const asked = new URLSearchParams(location.search);
const loading = asked.has("round") ? roundSheets(asked.get("round"), asked.get("like")) : oneSheet(asked.get("match") ?? "-");
const sheets = await loading.catch((declined) => (declined.reason ? [el("p", {}, declined.words?.[language] ?? deskMessages.noAnswer)] : Promise.reject(declined)));
for (const content of sheets) fitToPage(document.body.appendChild(el("main", {}, content)));
