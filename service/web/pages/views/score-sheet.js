// A match's score sheet, as it is printed and signed.

import { format } from "../lib/catalogue.js";
import { button, el } from "../lib/dom.js";
import { clockText, dateText, messages, teamName, TEAMS, winnerText } from "../lib/text.js";

const PAGE_PX = (245 * 96) / 25.4; // what A4 and US Letter both have room for, within the margins
const ONE_COLUMN_ROWS = 12;
const SHOTS_PER_TABLE = 10; // of each team
const [LEAST_SCALE, SCALE_STEP] = [0.3, 0.05];

const row = (cell) => (cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
const table = (headings, rows, kind) => el("table", { class: kind }, el("thead", {}, row("th")(headings)), el("tbody", {}, rows.map(row("td"))));
const inParts = (items, size) => Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));

function list(title, headings, rows) {
  const parts = inParts(rows, rows.length > ONE_COLUMN_ROWS ? Math.ceil(rows.length / 2) : ONE_COLUMN_ROWS);
  return el("section", {}, el("h2", {}, title), rows.length ? el("div", { class: "lists" }, parts.map((part) => table(headings, part, "list"))) : el("p", {}, messages.none));
}

// A row for each team, the one that shot first on top, and a column for each round of shots.
function shootOut({ shots }, name) {
  const teams = [...new Set([...shots.map(({ team }) => team), ...TEAMS])];
  const marks = teams.map((team) => shots.filter((shot) => shot.team === team).map(({ scored }) => (scored === null ? "?" : scored ? "✓" : "✗")));
  const rounds = inParts([...marks[0].keys()], SHOTS_PER_TABLE);
  const part = (numbers) => table([messages.team, ...numbers.map((n) => n + 1)], teams.map((team, at) => [name(team), ...numbers.map((n) => marks[at][n])]), "shots");
  return el("section", {}, el("h2", {}, messages.periods.shoot_out), rounds.map(part));
}

const outcomeText = (sheet) => (!sheet.final ? messages.provisional : sheet.winner ? winnerText(sheet, sheet) : messages.drawn);

// Returns the sheet's nodes. `outcome` replaces the line that names the winner, and `notes` are printed under it.
// A sheet that is `by_hand` has only its result, and no times of goals.
export function scoreSheet(sheet, { outcome = outcomeText(sheet), notes = [] } = {}) {
  const name = (team) => el("bdi", {}, teamName(sheet, team));
  const when = ({ period, played_s }) => [messages.periods[period], clockText(played_s)];
  const running = { home: 0, away: 0 };
  const goals = sheet.goals.map((goal) => {
    running[goal.team] += 1;
    return [...when(goal), [name(goal.team), goal.own && ` (${messages.ownGoal})`], `${running.home}–${running.away}`];
  });
  const cards = sheet.cards.map((card) => [...when(card), name(card.team), messages.cards[card.card]]);
  const early = (team) => sheet.goals.filter((goal) => goal.team === team && goal.period === "first_half").length;
  const detail = ([key, label]) => el("div", {}, el("dt", {}, label), el("dd", {}, el("bdi", {}, sheet[key]))); // left blank, it is written in
  const signature = (who) => el("div", { class: "signature" }, who);
  return [
    el("header", {}, el("h1", {}, messages.scoreSheet), el("p", {}, `${format(messages.table, { number: sheet.table })} · ${dateText(sheet.date)}`)),
    el("dl", { class: "details" }, Object.entries(messages.matchDetails).map(detail)),
    el("div", { id: "result" }, name("home"), el("strong", {}, `${sheet.score.home}–${sheet.score.away}`), name("away")),
    el("p", { id: "outcome", class: sheet.final ? "" : "provisional" }, outcome),
    sheet.final && !sheet.forfeited_by && !sheet.by_hand && el("p", { id: "half-time" }, `${messages.atHalfTime} ${TEAMS.map(early).join("–")}`),
    sheet.damaged && el("p", { class: "provisional" }, messages.sheetDamaged),
    ...notes.map((text) => el("p", { class: "note" }, text)),
    !sheet.by_hand && list(messages.goals, [messages.period, messages.clock, messages.team, messages.score], goals),
    list(messages.decisions.book, [messages.period, messages.clock, messages.team, ""], cards),
    sheet.shots.length > 0 && shootOut(sheet, name),
    el("div", { id: "signatures" }, TEAMS.map((team) => signature(name(team))), signature(messages.referee)),
    el("footer", {}, `flickref · ${sheet.id}`, button(messages.print, () => print(), { class: "primary" })),
  ].filter(Boolean);
}

// Chooses the largest type in which the sheet in `main` prints on one page, by laying it out at the paper's width.
export function fitToPage(main) {
  main.classList.add("as-printed");
  for (let scale = 1; scale >= LEAST_SCALE; scale -= SCALE_STEP) {
    main.style.setProperty("--scale", scale);
    if (main.offsetHeight <= PAGE_PX) break;
  }
  main.classList.remove("as-printed");
}
