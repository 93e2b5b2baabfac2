// Loads the page's language and messages, and formats the text that every page shares.

import { fetchApi } from "./api.js";
import { chooseLanguage, format, loadCatalogue } from "./catalogue.js";

async function fetchTable() {
  for (;;) {
    try {
      return await fetchApi("GET", "/table");
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

export const table = await fetchTable();
export const language = chooseLanguage(table.language);
export const messages = await loadCatalogue("web", language);
document.documentElement.lang = language;
document.title = `${format(messages.table, { number: table.number })} · flickref`;

export const TEAMS = ["home", "away"];
export const opponent = (team) => (team === "home" ? "away" : "home");
export const teamName = (names, team) => names[team] ?? messages.teams[team];
export const decimal = (value, digits = 1) => value.toFixed(digits).replace(".", messages.decimalSeparator);
export const clockText = (s) => `${Math.floor(s / 60)}:${String(Math.floor(s % 60)).padStart(2, "0")}`;

// Returns the date by this device's clock, since a Pi may not know it.
export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function dateText(iso) {
  const [year, month, day] = iso.split("-").map(Number);
  return new Date(year, month - 1, day).toLocaleDateString(messages.locale, { dateStyle: "long" });
}

// Returns who has won and how, for a match or a score sheet that has a `winner`.
export function winnerText({ winner, shoot_out, forfeited_by, for_a_team }, names) {
  const how = forfeited_by ? messages.byForfeit : shoot_out && !for_a_team ? format(messages.byShootOut, { score: `${shoot_out.home}–${shoot_out.away}` }) : "";
  return `${messages.winner}: ${teamName(names, winner)}${how}`;
}

// Returns what the score does not show: who won a shoot-out, or who scored for their team in sudden death.
export function beyondScoreText(result, names) {
  const { for_a_team, golden_goal, shoot_out, shoot_out_winner } = result;
  if (!for_a_team) return shoot_out_winner && winnerText(result, names);
  if (shoot_out_winner) return format(messages.teamShootOutWon, { name: teamName(names, shoot_out_winner), score: `${shoot_out.home}–${shoot_out.away}` });
  return golden_goal && format(messages.teamGoalScored, { name: teamName(names, golden_goal) });
}

export function marginText({ margin, sigma }) {
  const mm = Math.abs(margin);
  return `${mm > 30 ? decimal(mm, 0) : decimal(mm)}\u00a0±\u00a0${decimal(Math.max(sigma, 0.1))}\u00a0mm`;
}

export function judgementText(judgement, condition) {
  if (judgement.hidden) return messages.hidden[judgement.hidden] ?? "";
  if (judgement.against === "goal_frame") return messages.besideTheNet;
  const measures = messages.against[condition === "distance" ? condition : judgement.against];
  if (judgement.margin === null || !measures) return "";
  return `${marginText(judgement)} ${measures[judgement.margin > 0 ? "positive" : "negative"]}`;
}

// Returns [the call, what to check]. A referred call is worded as a question, unless `settled` asks for it as a fact.
export function callText(call, settled = false) {
  const text = call.words[language];
  const cut = call.verdict === "close" ? text.lastIndexOf("? ") : -1;
  if (cut < 0) return [text, ""];
  return settled ? [text.slice(0, cut), ""] : [text.slice(0, cut + 1), text.slice(cut + 2)];
}

// Returns a figure's label, such as H7. The team's initial is there so that colour is never the only cue.
export function figureLabel(figure) {
  if (figure.role !== "field") return messages.roles[figure.role];
  return `${figure.team ? messages.teams[figure.team][0] : ""}${figure.id}${figure.team_sure ? "" : "?"}`;
}
