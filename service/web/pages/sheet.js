// A match's score sheet, to print and sign.

import { fetchApi } from "./lib/api.js";
import { format } from "./lib/catalogue.js";
import { button, el } from "./lib/dom.js";
import { clockText, dateText, language, messages, teamName, TEAMS } from "./lib/text.js";

function list(title, headings, rows) {
  const row = (cell) => (cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
  const table = el("table", {}, el("thead", {}, row("th")(headings)), el("tbody", {}, rows.map(row("td"))));
  return el("section", {}, el("h2", {}, title), rows.length ? table : el("p", {}, messages.none));
}

function outcome(sheet) {
  if (!sheet.final) return messages.provisional;
  if (!sheet.winner) return messages.drawn;
  const scored = (team) => sheet.shots.filter((shot) => shot.team === team && shot.scored).length;
  const how = sheet.forfeited_by ? messages.byForfeit : sheet.shots.length ? format(messages.byShootOut, { score: TEAMS.map(scored).join("–") }) : "";
  return `${messages.winner}: ${teamName(sheet, sheet.winner)}${how}`;
}

function draw(sheet) {
  const name = (team) => el("bdi", {}, teamName(sheet, team));
  const when = ({ period, played_s }) => [messages.periods[period], clockText(played_s)];
  const running = { home: 0, away: 0 };
  const goals = sheet.goals.map((goal) => {
    running[goal.team] += 1;
    return [...when(goal), [name(goal.team), goal.own && ` (${messages.ownGoal})`], `${running.home}–${running.away}`];
  });
  const cards = sheet.cards.map((card) => [...when(card), name(card.team), messages.cards[card.card]]);
  const shots = sheet.shots.map((shot, n) => [n + 1, name(shot.team), shot.scored === null ? "?" : messages.callKinds[shot.scored ? "goal" : "miss"]]);
  const early = (team) => sheet.goals.filter((goal) => goal.team === team && goal.period === "first_half").length;
  const halves = sheet.final && !sheet.forfeited_by;
  const signature = (who) => el("div", { class: "signature" }, who);
  document.title = `${messages.scoreSheet} · ${teamName(sheet, "home")} – ${teamName(sheet, "away")}`;
  return [
    el("header", {}, el("h1", {}, messages.scoreSheet), el("p", {}, `${format(messages.table, { number: sheet.table })} · ${dateText(sheet.date)}`)),
    el("div", { id: "result" }, name("home"), el("strong", {}, `${sheet.score.home}–${sheet.score.away}`), name("away")),
    el("p", { id: "outcome", class: sheet.final ? "" : "provisional" }, outcome(sheet)),
    halves && el("p", { id: "half-time" }, `${messages.atHalfTime} ${TEAMS.map(early).join("–")}`),
    list(messages.goals, [messages.period, messages.clock, messages.team, messages.score], goals),
    list(messages.decisions.book, [messages.period, messages.clock, messages.team, ""], cards),
    shots.length > 0 && list(messages.periods.shoot_out, ["", messages.team, ""], shots),
    el("div", { id: "signatures" }, TEAMS.map((team) => signature(name(team))), signature(messages.referee)),
    el("footer", {}, `flickref · ${sheet.id}`, button(messages.print, () => print(), { class: "primary" })),
  ];
}

const id = new URLSearchParams(location.search).get("match");
const request = id ? fetchApi("GET", `/matches/${encodeURIComponent(id)}`) : fetchApi("GET", "/matches").then(([current]) => current);
const content = await request.then(draw, (declined) => el("p", {}, declined.words?.[language] ?? messages.noAnswer));
document.body.append(el("main", {}, content));
