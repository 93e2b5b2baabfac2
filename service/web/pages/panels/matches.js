// A new match, and past ones with their score sheets and calls.

import { tapId } from "../lib/api.js";
import { button, choice, el, field, fill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { request, steadied } from "../lib/taps.js";
import { dateText, language, say, teamName, today } from "../lib/words.js";
import { callRow } from "../views/calls.js";
import { close, form, group, hint, open, submit } from "./panel.js";
import { openReplay } from "./replay.js";
import { nameFields, nameInputs } from "./set-up.js";

const title = (sheet) => `${teamName(sheet, "home")} ${sheet.score.home}–${sheet.score.away} ${teamName(sheet, "away")}`;

export const sheetLink = (id) => el("a", { class: "button", href: `/sheet?match=${id}&lang=${language}`, target: "_blank" }, say.scoreSheet);

export function openNew() {
  open("matches", say.newMatch, () => {
    const { half_s, draw, mode, scope, over, period } = live.match;
    const [terms, tap, names] = [{ draw, mode, scope }, tapId(), nameInputs({})];
    const half = el("input", { value: half_s / 60, inputmode: "decimal", required: true });
    const begin = steadied(async () => {
      const agreed = { ...terms, tap, home: names[0].value, away: names[1].value, half_minutes: half.value, date: today() };
      if (await request("POST", "/matches", agreed)) close();
    });
    const unfinished = !over && !["warm_up", "opening"].includes(period);
    return form(
      begin,
      el("div", { class: "row" }, nameFields(names), field(say.halfMinutes, half)),
      group(say.afterADraw, choice(say.afterADraw, say.draws, draw, (value) => (terms.draw = value))),
      group(say.mode, choice(say.mode, say.modes, mode, (value) => (terms.mode = value)), hint(say.modesHint)),
      group(say.scope, choice(say.scope, say.scopes, scope, (value) => (terms.scope = value))),
      unfinished && el("p", { class: "notice" }, say.leavesUnfinished),
      submit(say.beginMatch),
    );
  });
}

function openCalls(sheet) {
  const list = el("ol", { class: "calls", "data-empty": say.noCallsYet });
  const row = (call) => callRow(call, call.fate, () => openReplay(call, sheet.id, () => openCalls(sheet)));
  const worthListing = ({ kind }) => kind !== "touch" && kind !== "possession";
  request("GET", `/matches/${sheet.id}/calls`).then((calls) => fill(list, calls?.filter(worthListing).map(row)));
  open("matches", title(sheet), () => list, { back: openMatches });
}

function matchRow(sheet) {
  const state = sheet.id === live.match.id ? say.thisMatch : !sheet.final && say.unfinished;
  const words = el("span", {}, el("strong", {}, title(sheet)), el("small", {}, [dateText(sheet.date), state].filter(Boolean).join(" · ")));
  return el("li", {}, words, button(say.calls, () => openCalls(sheet)), sheetLink(sheet.id));
}

export function openMatches() {
  open("matches", say.matches, () => {
    const list = el("ol", { class: "rows", id: "matches" });
    request("GET", "/matches").then((sheets) => fill(list, sheets?.map(matchRow)));
    return [button(say.newMatch, openNew, { class: "primary" }), list];
  });
}
