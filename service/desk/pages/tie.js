// The desk's messages, and the text for a team match (a tie), shared by the desk, the big screen, the tablets and the sheet.

import { format, loadCatalogue } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { language, TEAMS } from "/pages/web/lib/text.js";
import { buttonRow, hint } from "/pages/web/panels/panel.js";

export const deskMessages = await loadCatalogue("desk", language);

export const TABLES_PER_TIE = 4;

// Returns the values for a message that lists tables by number.
export const tableList = (numbers) => ({ count: numbers.length, tables: numbers.join(", ") });
export const roundTitle = (name) => (/^\d+$/.test(name) ? format(deskMessages.roundName, { number: name }) : name);
// `like` is the id of one of the round's results, for when another round has the same name.
export const roundSheetsLink = (round, like = "") => el("a", { class: "button", href: `/sheet?${new URLSearchParams({ round, like, lang: language })}`, target: "_blank" }, deskMessages.printSheets);
export const scoreText = ({ home, away }) => `${home}–${away}`;
export const signed = (n) => (n > 0 ? `+${n}` : n < 0 ? `−${-n}` : "0");
export const difference = ({ goals }, team) => signed((goals.home - goals.away) * (team === "home" ? 1 : -1));
const begun = (tie) => tie.tables.some((table) => table.begun);
export const inPlay = (tie) => tie.stage === "sudden_death" || (tie.stage === "halves" && begun(tie));
const scoredOn = (tie, team) => tie.golden_goals.filter((goal) => goal.team === team).map(({ table }) => table);

export function stageText(tie) {
  if (tie.winner) {
    const shots = tie.tables.find((table) => table.shots)?.shots;
    return format(deskMessages.wins, { team: tie.teams[tie.winner] }) + format(deskMessages.decidedBy[tie.how], tableList(scoredOn(tie, tie.winner))) + (tie.how === "shoot_out" && shots ? `, ${scoreText(shots)}` : "");
  }
  if (tie.paused) return tie.set_aside ? deskMessages.playContinues : deskMessages.paused;
  return tie.stage === "halves" && !begun(tie) ? deskMessages.notStarted : format(deskMessages.stages[tie.stage], tableList(tie.awaited));
}

// Whether the team match is held up until a referee or captain acts.
export const awaitsAction = (tie) => tie.paused || !["halves", "sudden_death", "shoot_out", "over"].includes(tie.stage);

// Whether the referees may say who scored first (3.4.5). They may overrule the clock, or stop waiting for a failed table.
export const canRule = (tie) => tie.stage === "confirming" || new Set(tie.golden_goals.map(({ team }) => team)).size > 1;

export function verdictButtons(tie, onVerdict) {
  const goals = tie.golden_goals.map(({ key }) => key);
  const scorers = TEAMS.filter((team) => scoredOn(tie, team).length);
  const key = (label, first) => button(label, () => onVerdict({ goals, first }), { value: first ?? "neither" });
  const both = scorers.length > 1;
  return [
    buttonRow(scorers.map((team) => key(format(deskMessages.scoredFirst, { team: tie.teams[team], ...tableList(scoredOn(tie, team)) }), team)), both && key(deskMessages.cannotTell, null)),
    both && hint(deskMessages.cannotTellHint),
  ];
}
