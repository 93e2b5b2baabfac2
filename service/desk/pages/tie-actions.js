// What referees and the organiser can do with a team match from the desk.

import { debounced, request } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, fillIfChanged } from "/pages/web/lib/dom.js";
import { language, messages, TEAMS } from "/pages/web/lib/text.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { openDrawRule } from "./result-panel.js";
import { asReferee, isOrganiser } from "./sign-in.js";
import { canRule, deskMessages, inPlay, stageText, verdictButtons } from "./tie.js";
import { tournament } from "./tournament.js";

const sendSignal = debounced(async (tie, signal) => (await request("POST", `/ties/${tie.id}/signals`, { tap: tapId(), ...signal })) && close());

export const teamSheetLink = (tie) => el("a", { class: "button", href: `/team-sheet?tie=${tie.id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);

function openSuddenDeath(tie) {
  open("tie", deskMessages.startSuddenDeath, () => {
    const chosen = new Map();
    const row = ({ number }) => el("li", {}, el("span", {}, format(messages.table, { number })), choice(format(messages.table, { number }), tie.teams, null, (team) => chosen.set(number, team)));
    const having = (team) => tie.tables.map(({ number }) => number).filter((number) => chosen.get(number) === team);
    const rest = () => tie.tables.map(({ number }) => number).filter((number) => chosen.get(number) !== "away");
    // Choosing either team's two tables fixes the other's.
    const start = () => sendSignal(tie, { type: "sudden_death", home_kicks_off: having("away").length > 1 || (chosen.size && !having("home").length) ? rest() : having("home") });
    return form(start, group(deskMessages.kickOffs, el("ol", { class: "rows" }, tie.tables.map(row)), hint(deskMessages.kickOffsHint)), submit(deskMessages.startOnAllFour));
  });
}

function openShootOut(tie) {
  open("tie", deskMessages.startShootOut, () => {
    const able = tie.tables.filter(({ closed }) => !closed);
    let table = able[0]?.number;
    const players = TEAMS.map((team) => Object.fromEntries(tie.tables.map((each) => [each[team], each[team]])));
    const names = {};
    const start = () => sendSignal(tie, { type: "shoot_out", table, ...names });
    const where = choice(deskMessages.table, Object.fromEntries(able.map(({ number }) => [number, format(messages.table, { number })])), table, (value) => (table = Number(value)));
    const who = (team, n) => group(format(deskMessages.shooter, { team: tie.teams[team] }), choice(tie.teams[team], players[n], null, (name) => (names[team] = name)));
    return form(start, TEAMS.map(who), group(deskMessages.table, where), submit(deskMessages.startShootOut));
  });
}

function openVerdict({ id }) {
  open("tie", deskMessages.whoWasFirst, ({ watch }) => {
    const body = el("div", { class: "group" });
    const rule = async (verdict) => (await request("PUT", `/ties/${id}/verdict`, verdict)) && close();
    watch(() => {
      const tie = tournament.ties.get(id);
      if (!tie || !canRule(tie)) return close();
      fillIfChanged(body, tie, () => [el("p", {}, stageText(tie)), tie.ordered_by && hint(deskMessages.orderedBy[tie.ordered_by]), verdictButtons(tie, rule)]);
    });
    return body;
  });
}

// In the competition's groups and Swiss rounds, a draw always stands.
const drawStands = ({ id }) => tournament.competition?.rounds.some(({ knock_out, matches }) => !knock_out && matches.some(({ tie }) => tie === id));

export function tieActions(tie) {
  const actionButton = (label, action, urgent = true) => button(label, asReferee(() => action(tie)), { class: urgent && "primary" });
  const together = (type) => () => sendSignal(tie, { type });
  return [
    inPlay(tie) && (tie.paused ? actionButton(deskMessages.resumeAll, together("resume")) : actionButton(deskMessages.pauseAll, together("pause"), false)),
    tie.stage === "sudden_death_due" && actionButton(`${deskMessages.startSuddenDeath}…`, openSuddenDeath),
    tie.stage === "shoot_out_due" && actionButton(`${deskMessages.startShootOut}…`, openShootOut),
    canRule(tie) && actionButton(deskMessages.whoWasFirst, openVerdict, tie.stage === "referred"),
    tie.stage === "over" && teamSheetLink(tie),
    isOrganiser() && !tie.winner && !drawStands(tie) && button(`${messages.afterADraw}…`, () => openDrawRule(tie)),
  ];
}
