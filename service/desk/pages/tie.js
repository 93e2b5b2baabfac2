// A team match in words, as the desk, the big screen, the tablets and the score sheet all put it.

import { format, loadCatalogue } from "/pages/web/lib/catalogue.js";
import { button } from "/pages/web/lib/dom.js";
import { language, TEAMS } from "/pages/web/lib/words.js";
import { hint, keys } from "/pages/web/panels/panel.js";

export const words = await loadCatalogue("desk", language);

// Returns the values for a message that lists tables by number.
export const tableList = (numbers) => ({ count: numbers.length, tables: numbers.join(", ") });
export const roundTitle = (name) => (/^\d+$/.test(name) ? format(words.roundName, { number: name }) : name);
export const scoreText = ({ home, away }) => `${home}–${away}`;
export const signed = (n) => (n > 0 ? `+${n}` : n < 0 ? `−${-n}` : "0");
export const difference = ({ goals }, team) => signed((goals.home - goals.away) * (team === "home" ? 1 : -1));
export const begun = (tie) => tie.tables.some((table) => table.begun);
export const inPlay = (tie) => tie.stage === "sudden_death" || (tie.stage === "halves" && begun(tie));
const scoredOn = (tie, team) => tie.golden_goals.filter((goal) => goal.team === team).map(({ table }) => table);

export function stageWords(tie) {
  if (tie.winner) {
    const shots = tie.tables.find((table) => table.shots)?.shots;
    return format(words.wins, { team: tie.teams[tie.winner] }) + format(words.decidedBy[tie.how], { ...tableList(scoredOn(tie, tie.winner)), shots: shots && scoreText(shots) });
  }
  if (tie.paused) return tie.set_aside ? words.playContinues : words.paused;
  return tie.stage === "halves" && !begun(tie) ? words.notStarted : format(words.stages[tie.stage], tableList(tie.awaited));
}

// Whether people must act, and nothing moves until they do.
export const needsPeople = (tie) => tie.paused || !["halves", "sudden_death", "shoot_out", "over"].includes(tie.stage);

// 3.4.5. The referees may also overrule the clock, or spare the wait for a table that has failed.
export const canRule = (tie) => tie.stage === "confirming" || new Set(tie.golden_goals.map(({ team }) => team)).size > 1;

export function verdictKeys(tie, give) {
  const goals = tie.golden_goals.map(({ key }) => key);
  const scorers = TEAMS.filter((team) => scoredOn(tie, team).length);
  const key = (label, first) => button(label, () => give({ goals, first }), { value: first ?? "neither" });
  const both = scorers.length > 1;
  return [
    keys(scorers.map((team) => key(format(words.scoredFirst, { team: tie.teams[team], ...tableList(scoredOn(tie, team)) }), team)), both && key(words.cannotTell, null)),
    both && hint(words.cannotTellHint),
  ];
}
