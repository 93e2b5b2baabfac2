// The Matches panel: starts a new match, and lists past ones with their score sheets and calls.

import { request } from "../lib/actions.js";
import { tapId } from "../lib/api.js";
import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { askFirst } from "../lib/question.js";
import { beyondScoreText, dateText, language, messages, teamName, today } from "../lib/text.js";
import { callRow, inOrder } from "../views/calls.js";
import { nameFields, namesForm } from "./names.js";
import { buttonRow, close, form, group, hint, open, submit } from "./panel.js";
import { openReplay } from "./replay.js";

const title = (sheet) => `${teamName(sheet, "home")} ${sheet.score.home}–${sheet.score.away} ${teamName(sheet, "away")}`;
const underWay = ({ over, period }) => !over && !["warm_up", "opening"].includes(period);

export const sheetLink = (id) => el("a", { class: "button", href: `/sheet?match=${id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);
export const libraryLink = () => el("a", { class: "button", href: "/library" }, messages.library);

export function openNewMatch() {
  open("matches", messages.newMatch, () => {
    const { half_s, draw, mode, scope } = live.match;
    const [terms, tap, names] = [{ draw, mode, scope }, tapId(), nameFields({})];
    const half = el("input", { value: half_s / 60, inputmode: "decimal", required: true });
    async function begin() {
      const agreed = { ...terms, ...names.values(), tap, half_minutes: half.value, date: today(), interactive: true };
      if (await request("POST", "/matches", agreed)) close();
    }
    names.rows[0].append(field(messages.halfMinutes, half));
    const cameraTerms = !live.status.no_camera && [
      group(messages.mode, choice(messages.mode, messages.modes, mode, (value) => (terms.mode = value)), hint(messages.modesHint)),
      group(messages.scope, choice(messages.scope, messages.scopes, scope, (value) => (terms.scope = value))),
    ];
    return form(
      begin,
      names.rows,
      group(messages.afterADraw, choice(messages.afterADraw, messages.draws, draw, (value) => (terms.draw = value))),
      cameraTerms,
      underWay(live.match) && el("p", { class: "notice" }, messages.leavesUnfinished),
      submit(messages.beginMatch),
    );
  });
}

async function resume(sheet) {
  const question = format(messages.resumeQuestion, { match: title(sheet) });
  if (underWay(live.match) && !(await askFirst(question, messages.resume, [messages.leavesUnfinished]))) return;
  if (await request("POST", `/matches/${sheet.id}/resume`, { tap: tapId() })) close();
}

const openNames = () => open("matches", messages.teamNames, () => namesForm(close), { back: openMatches });

function openCalls(sheet) {
  const list = el("ol", { class: "calls", "data-empty": messages.noCallsYet });
  const row = (call) => callRow(call, call.fate, () => openReplay(call, sheet.id, () => openCalls(sheet)));
  const worthListing = ({ kind }) => kind !== "touch" && kind !== "possession";
  request("GET", `/matches/${sheet.id}/calls`).then((calls) => fill(list, calls && inOrder(calls).filter(worthListing).map(row)));
  open("matches", title(sheet), () => list, { back: openMatches });
}

function matchRow(sheet) {
  const present = sheet.id === live.match.id;
  const state = present ? messages.thisMatch : !sheet.final && messages.unfinished;
  const notes = [dateText(sheet.date), state, beyondScoreText(sheet, sheet), sheet.damaged && messages.sheetDamaged];
  return el(
    "li",
    {},
    el("span", {}, el("strong", {}, title(sheet)), el("small", {}, notes.filter(Boolean).join(" · "))),
    present ? button(`${messages.teamNames}…`, openNames) : sheet.resumable && button(messages.resume, () => resume(sheet)),
    button(messages.calls, () => openCalls(sheet)),
    sheetLink(sheet.id),
  );
}

export function openMatches() {
  open("matches", messages.matches, () => {
    const list = el("ol", { class: "rows", id: "matches" });
    request("GET", "/matches").then((sheets) => fill(list, sheets?.map(matchRow)));
    return [buttonRow(button(messages.newMatch, openNewMatch, { class: "primary" }), libraryLink()), list];
  });
}
