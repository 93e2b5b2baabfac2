// The keys that give a decision by hand.
//
// Each takes a `target`, which says where the decision goes: `give(decision)` sends it, as a new one or in place of an
// old one, and `back()` opens the panel that the keys are on.

import { decide, decisionText, toast } from "../lib/actions.js";
import { format } from "../lib/catalogue.js";
import { button, el, field } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { clockText, messages, teamName, TEAMS } from "../lib/text.js";
import { arrow } from "../views/pitch.js";
import { teamMark } from "../views/score.js";
import { offenceList } from "./offences.js";
import { buttonRow, close, form, group, hint, open, submit } from "./panel.js";
import { needsPlace, openPlace } from "./place.js";

const PERIODS = ["first_half", "second_half", "sudden_death", "shoot_out"];

export async function decideAndClose(decision, match) {
  if (!(await decide(decision, match))) return;
  close();
  toast(decisionText(decision));
}

export function decisionKey(target, label, decision, attributes) {
  const press = () => (needsPlace(decision) ? openPlace(target, decision) : target.give(decision));
  return button(needsPlace(decision) ? `${label}…` : label, press, { value: decision.card ?? decision.restart ?? decision.type, ...attributes });
}

const plainKey = (target, type, fields = {}) => decisionKey(target, messages.decisions[type], { type, ...fields });

// Returns a key that opens further choices, for one team or, if `team` is null, for the match. `build` is given their target.
function menuKey(target, value, label, team, build) {
  const title = team ? `${label} · ${teamName(live.match.names, team)}` : label;
  const show = () => open("controls", title, () => build({ ...target, back: show }), { back: target.back });
  return button(`${label}…`, show, { value });
}

// Returns a row with a key for each of `labels`, which gives `decision` with the field `name` set to that choice.
export const keyForEach = (target, labels, name, decision) =>
  buttonRow(Object.entries(labels).map(([value, label]) => decisionKey(target, label, { ...decision, [name]: value })));

export const goalKey = (target, team) => decisionKey(target, messages.decisions.award_goal, { type: "award_goal", team }, { class: "primary" });
export const missKey = (target, team) => plainKey(target, "missed", { team });
export const cardKey = (target, team) => menuKey(target, "book", messages.decisions.book, team, (inner) => keyForEach(inner, messages.cards, "card", { type: "book", team }));

export const commonRestartKeys = (target, team) => [
  plainKey(target, "award_back", { team }),
  decisionKey(target, messages.freeFlick, { type: "award_restart", restart: "free_flick", team }),
  decisionKey(target, messages.penalty, { type: "award_restart", restart: "penalty_flick", team }),
];

export const teamTitle = (team) => [teamMark(team), el("bdi", {}, teamName(live.match.names, team))];

function teamKeys(target, team, shootOut) {
  const menu = (type, label, build) => menuKey(target, type, label, team, build);
  const sides = { top: `${arrow(0)} ${messages.thatSide}`, bottom: `${arrow(2)} ${messages.thatSide}` };
  const forfeit = (inner) => [hint(messages.forfeitHint), buttonRow(decisionKey(inner, messages.decisions.forfeit, { type: "forfeit", team }, { class: "danger" }))];
  const inPlay = () => [
    ...commonRestartKeys(target, team),
    menu("award_restart", messages.decisions.award_restart, (inner) => keyForEach(inner, messages.restarts, "restart", { type: "award_restart", team })),
    plainKey(target, "set_possession", { team }),
  ];
  const keys = [
    el("h3", {}, messages.forTeam),
    goalKey(target, team),
    shootOut ? missKey(target, team) : inPlay(),
    plainKey(target, "toss", { first: team }),
    el("h3", {}, messages.againstTeam),
    menu("penalise", messages.offence, (inner) => offenceList(inner, team)),
    cardKey(target, team),
    !shootOut && menu("fell_off", messages.decisions.fell_off, (inner) => keyForEach(inner, sides, "side", { type: "fell_off", team })),
    menu("forfeit", messages.decisions.forfeit, forfeit),
  ];
  return group(teamTitle(team), el("div", { class: "keys", "data-team": team }, keys));
}

export const bothTeamsKeys = (target, period) => el("div", { class: "columns teams" }, TEAMS.map((team) => teamKeys(target, team, period === "shoot_out")));

function clockForm(target) {
  const [minutes, seconds] = clockText(live.status.clock.played_s).split(":");
  const number = (value, max) => el("input", { type: "number", inputmode: "numeric", min: 0, max, value, required: true });
  const inputs = [number(minutes, 99), number(seconds, 59)];
  const set = () => target.give({ type: "set_clock", played_s: inputs[0].valueAsNumber * 60 + inputs[1].valueAsNumber });
  return form(set, el("div", { class: "row" }, field(messages.minutesPlayed, inputs[0]), field(messages.seconds, inputs[1]), submit(messages.decisions.set_clock)));
}

function periodKeys(target) {
  const start = (period) => decisionKey(target, messages.periods[period], { type: "start_period", period });
  return [buttonRow(PERIODS.map(start)), hint(messages.backToWarmUp), buttonRow(start("warm_up"))];
}

function shootOutKeys(target) {
  const first = (team) =>
    [["left", 3], ["right", 1]].map(([end, quarter]) =>
      decisionKey(target, format(messages.shootsFirst, { team: teamName(live.match.names, team), arrow: arrow(quarter) }), { type: "toss", first: team, end }),
    );
  const cues = Object.entries(messages.countdowns).map(([countdown, label]) => button(label, () => decide({ type: "cue", countdown })));
  return [group(messages.decisions.cue, buttonRow(cues)), group(messages.decisions.toss, buttonRow(TEAMS.map(first)))];
}

export function matchKeys(target) {
  const menu = (type, label, build) => menuKey(target, type, label, null, build);
  const flicks = (inner) => buttonRow([1, 2, 3].map((count) => decisionKey(inner, format(messages.flicks, { count }), { type: "allow_flicks", flicks: count })));
  return group(
    messages.match,
    buttonRow(
      menu("start_period", messages.decisions.start_period, periodKeys),
      plainKey(target, "end_period"),
      plainKey(target, "stop"),
      plainKey(target, "play"),
      decisionKey(target, messages.suspend, { type: "stop", suspend: true }),
      menu("set_clock", messages.decisions.set_clock, clockForm),
      menu("allow_flicks", messages.decisions.allow_flicks, flicks),
      !live.status.no_camera && plainKey(target, "ask_distance"),
      plainKey(target, "swap_ends"),
      menu("cue", messages.shootOutAndPenalty, shootOutKeys),
    ),
  );
}
