// The Controls panel: a button for every decision, so that a match can be refereed with no camera at all.

import { debounced, decide, decisionText, request, toast } from "../lib/actions.js";
import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { clockText, language, messages, opponent, teamName, TEAMS } from "../lib/text.js";
import { arrow } from "../views/pitch.js";
import { teamMark } from "../views/score.js";
import { buttonRow, close, form, group, hint, open, submit } from "./panel.js";

const COMMONEST = ["5.3.1", "12.2.1", "6.2.7", "5.2.1", "1.1.2", "1.1.3"]; // listed first; the rest are in the rulebook's order
const PERIODS = ["first_half", "second_half", "sudden_death", "shoot_out"];

async function decideAndClose(decision) {
  if (!(await decide(decision))) return;
  close();
  toast(decisionText(decision));
}

const decisionButton = (label, decision, attributes) => button(label, () => decideAndClose(decision), attributes);
const simpleButton = (type, more = {}) => decisionButton(messages.decisions[type], { type, ...more });

// Returns a button that opens further choices, for one team or, if `team` is null, for the match.
function menu(label, team, build) {
  const title = team ? `${label} · ${teamName(live.match.names, team)}` : label;
  return button(`${label}…`, () => open("controls", title, build, { back: openControls }));
}

function offences(team) {
  let [all, advantage] = [[], false];
  const list = el("div", { class: "keys wide" });
  const search = el("input", { type: "search", oninput: show });
  function show() {
    const found = all.filter(({ rule, words }) => `${rule} ${words[language]}`.toLowerCase().includes(search.value.trim().toLowerCase()));
    const penalise = (rule) => decideAndClose({ type: "penalise", team, rule, advantage });
    fill(list, found.map(({ rule, words }) => button([el("small", {}, rule), words[language]], () => penalise(rule))));
  }
  const rank = ({ rule }) => [...COMMONEST, rule].indexOf(rule);
  request("GET", "/offences").then((answer) => show((all = (answer ?? []).sort((a, b) => rank(a) - rank(b)))));
  const how = choice(messages.offence, { no: messages.stopPlay, yes: messages.decisions.advantage }, "no", (value) => (advantage = value === "yes"));
  return [el("div", { class: "row" }, field(messages.findOffence, search), how), list];
}

function teamButtons(team) {
  const each = (labels, type, name) => buttonRow(Object.entries(labels).map(([value, label]) => decisionButton(label, { type, team, [name]: value }, { value })));
  const sides = { top: `${arrow(0)} ${messages.thatSide}`, bottom: `${arrow(2)} ${messages.thatSide}` };
  return group(
    [teamMark(team), el("bdi", {}, teamName(live.match.names, team))],
    el(
      "div",
      { class: "keys", "data-team": team },
      decisionButton(messages.decisions.award_goal, { type: "award_goal", team }, { class: "primary" }),
      simpleButton("set_possession", { team }),
      menu(messages.decisions.award_restart, team, () => each(messages.restarts, "award_restart", "restart")),
      menu(messages.offence, team, () => offences(team)),
      menu(messages.decisions.book, team, () => each(messages.cards, "book", "card")),
      simpleButton("toss", { first: team }),
      live.match.period === "shoot_out" ? simpleButton("missed", { team }) : menu(messages.decisions.fell_off, team, () => each(sides, "fell_off", "side")),
      menu(messages.decisions.forfeit, team, () => [hint(messages.forfeitHint), buttonRow(decisionButton(messages.decisions.forfeit, { type: "forfeit", team }, { class: "danger" }))]),
    ),
  );
}

function setClock() {
  const [minutes, seconds] = clockText(live.status.clock.played_s).split(":");
  const number = (value, max) => el("input", { type: "number", inputmode: "numeric", min: 0, max, value, required: true });
  const inputs = [number(minutes, 99), number(seconds, 59)];
  const set = () => decideAndClose({ type: "set_clock", played_s: inputs[0].valueAsNumber * 60 + inputs[1].valueAsNumber });
  return form(set, el("div", { class: "row" }, field(messages.minutesPlayed, inputs[0]), field(messages.seconds, inputs[1]), submit(messages.decisions.set_clock)));
}

function periodButtons() {
  const start = (period) => decisionButton(messages.periods[period], { type: "start_period", period });
  return [buttonRow(PERIODS.map(start)), hint(messages.backToWarmUp), buttonRow(start("warm_up"))];
}

function shootOutButtons() {
  const first = (team) =>
    [["left", 3], ["right", 1]].map(([end, quarter]) =>
      decisionButton(format(messages.shootsFirst, { team: teamName(live.match.names, team), arrow: arrow(quarter) }), { type: "toss", first: team, end }),
    );
  const cues = Object.entries(messages.countdowns).map(([countdown, label]) => button(label, () => decide({ type: "cue", countdown })));
  return [group(messages.decisions.cue, buttonRow(cues)), group(messages.decisions.toss, buttonRow(TEAMS.map(first)))];
}

function matchButtons() {
  const flicks = () => buttonRow([1, 2, 3].map((count) => decisionButton(format(messages.flicks, { count }), { type: "allow_flicks", flicks: count })));
  return group(
    messages.match,
    buttonRow(
      menu(messages.decisions.start_period, null, periodButtons),
      simpleButton("end_period"),
      simpleButton("stop"),
      simpleButton("play"),
      decisionButton(messages.suspend, { type: "stop", suspend: true }),
      menu(messages.decisions.set_clock, null, setClock),
      menu(messages.decisions.allow_flicks, null, flicks),
      simpleButton("ask_distance"),
      simpleButton("swap_ends"),
      menu(messages.shootOutAndPenalty, null, shootOutButtons),
    ),
  );
}

const amend = debounced(decide);

function decisionRow(entry) {
  const { index, undone_by, t, ...decision } = entry;
  const undone = undone_by !== null;
  const corrected = live.match.taps.some((each) => each.entry === index && each.type === "correct" && each.undone_by === null);
  const swap = () => amend({ type: "correct", entry: index, instead: { ...decision, team: opponent(entry.team) } });
  return el(
    "li",
    { class: undone || corrected ? "undone" : "" },
    el("span", {}, entry.instead ? `${messages.decisions.correct}: ${decisionText(entry.instead)}` : decisionText(entry)),
    entry.team && !undone && !corrected && button(messages.otherTeam, swap),
    button(undone ? messages.redo : messages.decisions.undo, () => amend({ type: "undo", entry: undone_by ?? index })),
  );
}

export function openControls() {
  open("controls", messages.controls, ({ watch }) => {
    const decisions = el("ol", { class: "rows", "data-empty": messages.noDecisionsYet });
    watch(() => fillIfChanged(decisions, live.match.taps, () => live.match.taps.filter(({ type }) => type !== "undo").reverse().map(decisionRow)));
    const term = (type, name, title, label) => {
      const keys = el("div");
      const decisionButton = (value) => button(label[value], () => decide({ type, [name]: value }), { "aria-pressed": String(value === live.match[name]) });
      watch(() => fillIfChanged(keys, live.match[name], () => el("div", { class: "choice" }, Object.keys(label).map(decisionButton))));
      return group(title, keys);
    };
    return [el("div", { class: "columns teams" }, TEAMS.map(teamButtons)), matchButtons(), term("set_mode", "mode", messages.mode, messages.modes), term("set_scope", "scope", messages.scope, messages.scopes), group(messages.yourDecisions, decisions)];
  });
}
