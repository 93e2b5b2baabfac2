// Every decision that the engine takes, so that a match can be refereed with no camera at all.

import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill, refill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { decide, request, steadied, tapWords, toast } from "../lib/taps.js";
import { clockText, language, other, say, teamName, TEAMS } from "../lib/words.js";
import { arrow } from "../views/pitch.js";
import { mark } from "../views/score.js";
import { close, form, group, hint, keys, open, submit } from "./panel.js";

const COMMONEST = ["5.3.1", "12.2.1", "6.2.7", "5.2.1", "1.1.2", "1.1.3"]; // listed first; the rest are in the rulebook's order
const PERIODS = ["first_half", "second_half", "sudden_death", "shoot_out"];

async function give(decision) {
  if (!(await decide(decision))) return;
  close();
  toast(tapWords(decision));
}

const key = (words, decision, attributes) => button(words, () => give(decision), attributes);
const plain = (type, more = {}) => key(say.decisions[type], { type, ...more });

// A page of further choices for one team.
function menu(words, team, build) {
  const title = team ? `${words} · ${teamName(live.match.names, team)}` : words;
  return button(`${words}…`, () => open("controls", title, build, { back: openControls }));
}

function offences(team) {
  let [all, advantage] = [[], false];
  const list = el("div", { class: "keys wide" });
  const search = el("input", { type: "search", oninput: show });
  function show() {
    const found = all.filter(({ rule, words }) => `${rule} ${words[language]}`.toLowerCase().includes(search.value.trim().toLowerCase()));
    const penalise = (rule) => give({ type: "penalise", team, rule, advantage });
    fill(list, found.map(({ rule, words }) => button([el("small", {}, rule), words[language]], () => penalise(rule))));
  }
  const rank = ({ rule }) => [...COMMONEST, rule].indexOf(rule);
  request("GET", "/offences").then((answer) => show((all = (answer ?? []).sort((a, b) => rank(a) - rank(b)))));
  const how = choice(say.offence, { no: say.stopPlay, yes: say.decisions.advantage }, "no", (value) => (advantage = value === "yes"));
  return [el("div", { class: "row" }, field(say.findOffence, search), how), list];
}

function teamKeys(team) {
  const each = (book, type, name) => keys(Object.entries(book).map(([value, words]) => key(words, { type, team, [name]: value }, { value })));
  const sides = { top: `${arrow(0)} ${say.thatSide}`, bottom: `${arrow(2)} ${say.thatSide}` };
  return group(
    [mark(team), el("bdi", {}, teamName(live.match.names, team))],
    el(
      "div",
      { class: "keys", "data-team": team },
      key(say.decisions.award_goal, { type: "award_goal", team }, { class: "primary" }),
      plain("set_possession", { team }),
      menu(say.decisions.award_restart, team, () => each(say.restarts, "award_restart", "restart")),
      menu(say.offence, team, () => offences(team)),
      menu(say.decisions.book, team, () => each(say.cards, "book", "card")),
      plain("toss", { first: team }),
      live.match.period === "shoot_out" ? plain("missed", { team }) : menu(say.decisions.fell_off, team, () => each(sides, "fell_off", "side")),
      menu(say.decisions.forfeit, team, () => [hint(say.forfeitHint), keys(key(say.decisions.forfeit, { type: "forfeit", team }, { class: "danger" }))]),
    ),
  );
}

function setClock() {
  const [minutes, seconds] = clockText(live.status.clock.played_s).split(":");
  const number = (value, max) => el("input", { type: "number", inputmode: "numeric", min: 0, max, value, required: true });
  const inputs = [number(minutes, 99), number(seconds, 59)];
  const set = () => give({ type: "set_clock", played_s: inputs[0].valueAsNumber * 60 + inputs[1].valueAsNumber });
  return form(set, el("div", { class: "row" }, field(say.minutesPlayed, inputs[0]), field(say.seconds, inputs[1]), submit(say.decisions.set_clock)));
}

function periodKeys() {
  const start = (period) => key(say.periods[period], { type: "start_period", period });
  return [keys(PERIODS.map(start)), hint(say.backToWarmUp), keys(start("warm_up"))];
}

function shootOutKeys() {
  const first = (team) =>
    [["left", 3], ["right", 1]].map(([end, quarter]) =>
      key(format(say.shootsFirst, { team: teamName(live.match.names, team), arrow: arrow(quarter) }), { type: "toss", first: team, end }),
    );
  const cues = Object.entries(say.countdowns).map(([countdown, words]) => button(words, () => decide({ type: "cue", countdown })));
  return [group(say.decisions.cue, keys(cues)), group(say.decisions.toss, keys(TEAMS.map(first)))];
}

function matchKeys() {
  const flicks = () => keys([1, 2, 3].map((count) => key(format(say.flicks, { count }), { type: "allow_flicks", flicks: count })));
  return group(
    say.match,
    keys(
      menu(say.decisions.start_period, null, periodKeys),
      plain("end_period"),
      plain("stop"),
      plain("play"),
      key(say.suspend, { type: "stop", suspend: true }),
      menu(say.decisions.set_clock, null, setClock),
      menu(say.decisions.allow_flicks, null, flicks),
      plain("ask_distance"),
      plain("swap_ends"),
      menu(say.shootOutAndPenalty, null, shootOutKeys),
    ),
  );
}

const amend = steadied(decide);

function tapRow(tap) {
  const { index, undone_by, t, ...decision } = tap;
  const undone = undone_by !== null;
  const corrected = live.match.taps.some((each) => each.entry === index && each.type === "correct" && each.undone_by === null);
  const swap = () => amend({ type: "correct", entry: index, instead: { ...decision, team: other(tap.team) } });
  return el(
    "li",
    { class: undone || corrected ? "undone" : "" },
    el("span", {}, tap.instead ? `${say.decisions.correct}: ${tapWords(tap.instead)}` : tapWords(tap)),
    tap.team && !undone && !corrected && button(say.otherTeam, swap),
    button(undone ? say.redo : say.decisions.undo, () => amend({ type: "undo", entry: undone_by ?? index })),
  );
}

export function openControls() {
  open("controls", say.controls, ({ watch }) => {
    const taps = el("ol", { class: "rows", "data-empty": say.noDecisionsYet });
    watch(() => refill(taps, live.match.taps, () => live.match.taps.filter(({ type }) => type !== "undo").reverse().map(tapRow)));
    const term = (type, name, title, words) => {
      const keys = el("div");
      const key = (value) => button(words[value], () => decide({ type, [name]: value }), { "aria-pressed": String(value === live.match[name]) });
      watch(() => refill(keys, live.match[name], () => el("div", { class: "choice" }, Object.keys(words).map(key))));
      return group(title, keys);
    };
    return [el("div", { class: "columns teams" }, TEAMS.map(teamKeys)), matchKeys(), term("set_mode", "mode", say.mode, say.modes), term("set_scope", "scope", say.scope, say.scopes), group(say.yourDecisions, taps)];
  });
}
