// The list of the match's decisions, each of which can be undone, redone or corrected in place.

import { decide, decisionText, request, timeText } from "../lib/actions.js";
import { format } from "../lib/catalogue.js";
import { button, el, fill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { callText, messages, opponent } from "../lib/text.js";
import { bothTeamsKeys, decideAndClose, decisionKey, keyForEach, matchKeys } from "./decision-keys.js";
import { buttonRow, group, hint, open } from "./panel.js";
import { needsPlace, openPlace } from "./place.js";

const LIVE_DECISIONS = 50; // the match's message holds no more
const ANSWERS = ["accept", "dismiss", "advantage"];

// Returns the decision that now stands in a tap's place, without what the table has added to it.
function standing(tap) {
  const { index, undone_by, corrected_by, stands_as, void: _, t, period, played_s, ...fields } = tap.stands_as ?? tap;
  const own = tap.stands_as ?? tap;
  return { ...fields, ...(own.type === "set_clock" && { played_s: own.played_s }), ...(own.type === "start_period" && { period: own.period }) };
}

// Returns keys for the likeliest corrections of a decision.
function likelyKeys(target, decision, period) {
  const { type, team, first } = decision;
  const key = (label, changes) => button(label, () => target.give({ ...decision, ...changes }));
  const otherOutcome = { award_goal: "missed", missed: "award_goal" }[type];
  const otherCards = Object.fromEntries(Object.entries(messages.cards).filter(([card]) => card !== decision.card));
  return [
    buttonRow(
      period === "shoot_out" && otherOutcome && key(messages.decisions[otherOutcome], { type: otherOutcome }),
      team && key(messages.otherTeam, { team: opponent(team) }),
      first && key(messages.otherTeam, { first: opponent(first) }),
      ANSWERS.includes(type) && ANSWERS.filter((each) => each !== type).map((each) => decisionKey(target, messages.decisions[each], { ...decision, type: each })),
      (needsPlace(decision) || type === "penalise") && button(`${messages.otherPlace}…`, () => openPlace(target, decision)),
    ),
    type === "book" && keyForEach(target, otherCards, "card", decision),
  ];
}

function openCorrection(row, back) {
  const give = (instead) => decideAndClose({ type: "correct", entry: row.index, instead }, row.match);
  const target = { give, back: () => openCorrection(row, back) };
  const build = () => [
    el("p", { class: "corrected" }, el("strong", {}, row.text), el("small", {}, timeText(row))),
    group(messages.shouldHaveBeen, likelyKeys(target, row.decision, row.period)),
    hint(messages.orAnyOther),
    bothTeamsKeys(target, row.period),
    matchKeys(target),
  ];
  open("controls", messages.correct, build, { back });
}

function tapRow(tap) {
  const decision = standing(tap);
  const note = tap.undone_by !== null ? messages.undone : tap.void ? messages.noEffect : tap.stands_as && messages.decisions.correct;
  const struck = tap.undone_by !== null || tap.void;
  // A start that has no effect has the clock's period, and not the one that it began.
  const text = decisionText(struck ? { ...decision, period: null } : decision);
  return { ...tap, decision, text, note, toUndo: tap.undone_by ?? tap.index, struck };
}

// Returns a row for each goal or shot of the camera's that stands or has been corrected.
function cameraRows(taps) {
  const { open, answered } = live.match;
  const isTap = (entry) => taps.some(({ index }) => index === entry);
  const corrections = new Map(taps.filter((tap) => tap.type === "correct" && tap.undone_by === null && !isTap(tap.entry)).map((tap) => [tap.entry, tap]));
  const issued = (index) => live.calls.find(({ number }) => number === open.find(({ entry }) => entry === index)?.number);
  const row = (index, decision, more) => ({ index, decision, period: issued(index)?.period, played_s: issued(index)?.played_s, ...more });
  const stands = ({ id, kind, entry, waiting }) => ["goal", "miss"].includes(kind) && !waiting && answered[id] !== "dismiss" && entry !== null && !isTap(entry) && !corrections.has(entry);
  return [
    ...open.filter(stands).map((call) => row(call.entry, { type: call.kind === "goal" ? "award_goal" : "missed", team: call.team }, { text: callText(call, true)[0], note: messages.seenByCamera })),
    ...[...corrections.values()].map(({ index, entry, instead }) => row(entry, standing(instead), { text: decisionText(instead), note: messages.decisions.correct, toUndo: index })),
  ];
}

// A shoot-out has no clock, so its rows are numbered instead.
const isShot = ({ period, struck, decision }) => period === "shoot_out" && !struck && ["award_goal", "missed"].includes(decision.type);

// A row's `toUndo` is the entry that its Undo or Redo key takes back.
function rowView(row, back) {
  const undone = Number.isInteger(row.undone_by);
  return el(
    "li",
    { class: row.struck ? "undone" : "" },
    el("span", {}, el("span", { class: "text" }, row.text), el("small", {}, [timeText(row), row.shot && format(messages.shotNumber, { number: row.shot }), row.note].filter(Boolean).join(" · "))),
    !undone && button(`${messages.correct}…`, () => openCorrection(row, back)),
    Number.isInteger(row.toUndo) && button(undone ? messages.redo : messages.decisions.undo, () => decide({ type: "undo", entry: row.toUndo }, row.match)),
  );
}

// `back` opens the panel that holds the list.
export function decisionList(watch, back) {
  const list = el("ol", { class: "rows", id: "decisions", "data-empty": messages.noDecisionsYet });
  let shown = null;
  watch(async () => {
    const { id, taps, open } = live.match;
    const key = JSON.stringify([id, taps, live.match.names, live.callsEdition, live.calls.length, open.map(({ number, waiting }) => [number, waiting])]);
    if (key === shown) return;
    shown = key;
    const all = (taps.length >= LIVE_DECISIONS && (await request("GET", `/matches/${id}/decisions`))) || taps;
    if (key !== shown) return;
    const rows = [...all.filter(({ type }) => type !== "undo" && type !== "correct").map(tapRow), ...cameraRows(all)];
    rows.sort((a, b) => a.index - b.index);
    rows.filter(isShot).forEach((row, n) => (row.shot = n + 1));
    fill(list, rows.reverse().map((row) => rowView({ ...row, match: id }, back)));
  });
  return list;
}
