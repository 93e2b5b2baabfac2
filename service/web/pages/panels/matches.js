// The Matches panel: starts a new match, and lists past ones with their score sheets and calls.

import { debounced, request } from "../lib/actions.js";
import { tapId } from "../lib/api.js";
import { button, choice, el, field, fill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { dateText, language, messages, teamName, today } from "../lib/text.js";
import { callRow } from "../views/calls.js";
import { close, form, group, hint, open, submit } from "./panel.js";
import { openReplay } from "./replay.js";
import { nameFields, nameInputs } from "./set-up.js";

const title = (sheet) => `${teamName(sheet, "home")} ${sheet.score.home}–${sheet.score.away} ${teamName(sheet, "away")}`;

export const sheetLink = (id) => el("a", { class: "button", href: `/sheet?match=${id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);

export function openNewMatch() {
  open("matches", messages.newMatch, () => {
    const { half_s, draw, mode, scope, over, period } = live.match;
    const [terms, tap, names] = [{ draw, mode, scope }, tapId(), nameInputs({})];
    const half = el("input", { value: half_s / 60, inputmode: "decimal", required: true });
    const begin = debounced(async () => {
      const agreed = { ...terms, tap, home: names[0].value, away: names[1].value, half_minutes: half.value, date: today() };
      if (await request("POST", "/matches", agreed)) close();
    });
    const unfinished = !over && !["warm_up", "opening"].includes(period);
    return form(
      begin,
      el("div", { class: "row" }, nameFields(names), field(messages.halfMinutes, half)),
      group(messages.afterADraw, choice(messages.afterADraw, messages.draws, draw, (value) => (terms.draw = value))),
      group(messages.mode, choice(messages.mode, messages.modes, mode, (value) => (terms.mode = value)), hint(messages.modesHint)),
      group(messages.scope, choice(messages.scope, messages.scopes, scope, (value) => (terms.scope = value))),
      unfinished && el("p", { class: "notice" }, messages.leavesUnfinished),
      submit(messages.beginMatch),
    );
  });
}

function openCalls(sheet) {
  const list = el("ol", { class: "calls", "data-empty": messages.noCallsYet });
  const row = (call) => callRow(call, call.fate, () => openReplay(call, sheet.id, () => openCalls(sheet)));
  const worthListing = ({ kind }) => kind !== "touch" && kind !== "possession";
  request("GET", `/matches/${sheet.id}/calls`).then((calls) => fill(list, calls?.filter(worthListing).map(row)));
  open("matches", title(sheet), () => list, { back: openMatches });
}

function matchRow(sheet) {
  const state = sheet.id === live.match.id ? messages.thisMatch : !sheet.final && messages.unfinished;
  const label = el("span", {}, el("strong", {}, title(sheet)), el("small", {}, [dateText(sheet.date), state].filter(Boolean).join(" · ")));
  return el("li", {}, label, button(messages.calls, () => openCalls(sheet)), sheetLink(sheet.id));
}

export function openMatches() {
  open("matches", messages.matches, () => {
    const list = el("ol", { class: "rows", id: "matches" });
    request("GET", "/matches").then((sheets) => fill(list, sheets?.map(matchRow)));
    return [button(messages.newMatch, openNewMatch, { class: "primary" }), list];
  });
}
