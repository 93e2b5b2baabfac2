// A match's score sheet, to print and sign.

import { ask } from "./lib/api.js";
import { format } from "./lib/catalogue.js";
import { button, el } from "./lib/dom.js";
import { clockText, dateText, language, say, teamName, TEAMS } from "./lib/words.js";

function list(title, headings, rows) {
  const row = (cell) => (cells) => el("tr", {}, cells.map((text) => el(cell, {}, text)));
  const table = el("table", {}, el("thead", {}, row("th")(headings)), el("tbody", {}, rows.map(row("td"))));
  return el("section", {}, el("h2", {}, title), rows.length ? table : el("p", {}, say.none));
}

function outcome(sheet) {
  if (!sheet.final) return say.provisional;
  if (!sheet.winner) return say.drawn;
  const scored = (team) => sheet.shots.filter((shot) => shot.team === team && shot.scored).length;
  const how = sheet.forfeited_by ? say.byForfeit : sheet.shots.length ? format(say.byShootOut, { score: TEAMS.map(scored).join("–") }) : "";
  return `${say.winner}: ${teamName(sheet, sheet.winner)}${how}`;
}

function draw(sheet) {
  const name = (team) => el("bdi", {}, teamName(sheet, team));
  const when = ({ period, played_s }) => [say.periods[period], clockText(played_s)];
  const running = { home: 0, away: 0 };
  const goals = sheet.goals.map((goal) => {
    running[goal.team] += 1;
    return [...when(goal), [name(goal.team), goal.own && ` (${say.ownGoal})`], `${running.home}–${running.away}`];
  });
  const cards = sheet.cards.map((card) => [...when(card), name(card.team), say.cards[card.card]]);
  const shots = sheet.shots.map((shot, n) => [n + 1, name(shot.team), shot.scored === null ? "?" : say.callKinds[shot.scored ? "goal" : "miss"]]);
  const early = (team) => sheet.goals.filter((goal) => goal.team === team && goal.period === "first_half").length;
  const halves = sheet.final && !sheet.forfeited_by;
  const signature = (who) => el("div", { class: "signature" }, who);
  document.title = `${say.scoreSheet} · ${teamName(sheet, "home")} – ${teamName(sheet, "away")}`;
  return [
    el("header", {}, el("h1", {}, say.scoreSheet), el("p", {}, `${format(say.table, { number: sheet.table })} · ${dateText(sheet.date)}`)),
    el("div", { id: "result" }, name("home"), el("strong", {}, `${sheet.score.home}–${sheet.score.away}`), name("away")),
    el("p", { id: "outcome", class: sheet.final ? "" : "provisional" }, outcome(sheet)),
    halves && el("p", { id: "half-time" }, `${say.atHalfTime} ${TEAMS.map(early).join("–")}`),
    list(say.goals, [say.period, say.clock, say.team, say.score], goals),
    list(say.decisions.book, [say.period, say.clock, say.team, ""], cards),
    shots.length > 0 && list(say.periods.shoot_out, ["", say.team, ""], shots),
    el("div", { id: "signatures" }, TEAMS.map((team) => signature(name(team))), signature(say.referee)),
    el("footer", {}, `flickref · ${sheet.id}`, button(say.print, () => print(), { class: "primary" })),
  ];
}

const id = new URLSearchParams(location.search).get("match");
const asking = id ? ask("GET", `/matches/${encodeURIComponent(id)}`) : ask("GET", "/matches").then(([current]) => current);
const content = await asking.then(draw, (declined) => el("p", {}, declined.words?.[language] ?? say.noAnswer));
document.body.append(el("main", {}, content));
