// The page's language, and the wording that every page shares.

import { ask } from "./api.js";
import { chooseLanguage, format, loadCatalogue } from "./catalogue.js";

async function introduction() {
  for (;;) {
    try {
      return await ask("GET", "/table");
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

export const table = await introduction();
export const language = chooseLanguage(table.language);
export const say = await loadCatalogue("web", language);
document.documentElement.lang = language;
document.title = `${format(say.table, { number: table.number })} · flickref`;

export const TEAMS = ["home", "away"];
export const other = (team) => (team === "home" ? "away" : "home");
export const teamName = (names, team) => names[team] ?? say.teams[team];
export const decimal = (value, digits = 1) => value.toFixed(digits).replace(".", say.decimalSeparator);
export const clockText = (s) => `${Math.floor(s / 60)}:${String(Math.floor(s % 60)).padStart(2, "0")}`;

// The tablet's, since a Pi may not know it.
export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function dateText(iso) {
  const [year, month, day] = iso.split("-").map(Number);
  return new Date(year, month - 1, day).toLocaleDateString(say.locale, { dateStyle: "long" });
}

export function amount({ margin, sigma }) {
  const mm = Math.abs(margin);
  return `${mm > 30 ? decimal(mm, 0) : decimal(mm)}\u00a0±\u00a0${decimal(Math.max(sigma, 0.1))}\u00a0mm`;
}

export function detail(judgement, condition) {
  if (judgement.hidden) return say.hidden[judgement.hidden] ?? "";
  if (judgement.against === "goal_frame") return say.besideTheNet;
  const measures = say.against[condition === "distance" ? condition : judgement.against];
  if (judgement.margin === null || !measures) return "";
  return `${amount(judgement)} ${measures[judgement.margin > 0 ? "positive" : "negative"]}`;
}

// A referred call is worded as a question and then what to check. `settled` gives it as a fact.
export function callWords(call, settled = false) {
  const text = call.words[language];
  const cut = call.verdict === "close" ? text.lastIndexOf("? ") : -1;
  if (cut < 0) return [text, ""];
  return settled ? [text.slice(0, cut), ""] : [text.slice(0, cut + 1), text.slice(cut + 2)];
}

// The letter is there so that colour is never the only cue.
export function tag(figure) {
  if (figure.role !== "field") return say.roles[figure.role];
  return `${figure.team ? say.teams[figure.team][0] : ""}${figure.id}${figure.team_sure ? "" : "?"}`;
}
