// What referees and the organiser can do with a team match from the desk.

import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, refill } from "/pages/web/lib/dom.js";
import { request, steadied } from "/pages/web/lib/taps.js";
import { language, say, TEAMS } from "/pages/web/lib/words.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { hall } from "./hall.js";
import { asReferee } from "./roles.js";
import { canRule, inPlay, stageWords, verdictKeys, words } from "./tie.js";

const give = steadied(async (tie, signal) => (await request("POST", `/ties/${tie.id}/signals`, { tap: tapId(), ...signal })) && close());

export const teamSheetLink = (tie) => el("a", { class: "button", href: `/team-sheet?tie=${tie.id}&lang=${language}`, target: "_blank" }, say.scoreSheet);

function openSuddenDeath(tie) {
  open("tie", words.startSuddenDeath, () => {
    const chosen = new Map();
    const row = ({ number }) => el("li", {}, el("span", {}, format(say.table, { number })), choice(format(say.table, { number }), tie.teams, null, (team) => chosen.set(number, team)));
    const having = (team) => tie.tables.map(({ number }) => number).filter((number) => chosen.get(number) === team);
    const rest = () => tie.tables.map(({ number }) => number).filter((number) => chosen.get(number) !== "away");
    // Either team's two tables say it all.
    const start = () => give(tie, { type: "sudden_death", home_kicks_off: having("away").length > 1 || (chosen.size && !having("home").length) ? rest() : having("home") });
    return form(start, group(words.kickOffs, el("ol", { class: "rows" }, tie.tables.map(row)), hint(words.kickOffsHint)), submit(words.startOnAllFour));
  });
}

function openShootOut(tie) {
  open("tie", words.startShootOut, () => {
    const able = tie.tables.filter(({ closed }) => !closed);
    let table = able[0]?.number;
    const players = TEAMS.map((team) => Object.fromEntries(tie.tables.map((each) => [each[team], each[team]])));
    const names = {};
    const start = () => give(tie, { type: "shoot_out", table, ...names });
    const where = choice(words.table, Object.fromEntries(able.map(({ number }) => [number, format(say.table, { number })])), table, (value) => (table = Number(value)));
    const who = (team, n) => group(format(words.shooter, { team: tie.teams[team] }), choice(tie.teams[team], players[n], null, (name) => (names[team] = name)));
    return form(start, TEAMS.map(who), group(words.table, where), submit(words.startShootOut));
  });
}

function openVerdict({ id }) {
  open("tie", words.whoWasFirst, ({ watch }) => {
    const body = el("div", { class: "group" });
    const rule = async (verdict) => (await request("PUT", `/ties/${id}/verdict`, verdict)) && close();
    watch(() => {
      const tie = hall.ties.get(id);
      if (!tie || !canRule(tie)) return close();
      refill(body, tie, () => [el("p", {}, stageWords(tie)), tie.ordered_by && hint(words.orderedBy[tie.ordered_by]), verdictKeys(tie, rule)]);
    });
    return body;
  });
}

export function tieActions(tie) {
  const key = (label, action, urgent = true) => button(label, asReferee(() => action(tie)), { class: urgent && "primary" });
  const together = (type) => () => give(tie, { type });
  return [
    inPlay(tie) && (tie.paused ? key(words.resumeAll, together("resume")) : key(words.pauseAll, together("pause"), false)),
    tie.stage === "sudden_death_due" && key(`${words.startSuddenDeath}…`, openSuddenDeath),
    tie.stage === "shoot_out_due" && key(`${words.startShootOut}…`, openShootOut),
    canRule(tie) && key(words.whoWasFirst, openVerdict, tie.stage === "referred"),
    tie.stage === "over" && teamSheetLink(tie),
  ];
}
