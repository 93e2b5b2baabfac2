// A list of calls, newest first.

import { button, el, fillIfChanged, icon } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { callText, clockText, marginText, messages } from "../lib/text.js";

const MAX_ROWS = 150;
const WITHOUT_REPLAY = ["start", "card", "forfeit"];

// A goal's margin is that of the ball at the shot, not at the goal line.
const margin = (call) => `${call.kind.endsWith("goal") ? `${messages.atTheShot} ` : ""}${call.margin < 0 ? "−" : ""}${marginText(call)}`;

// Without `onChoose` it is a spectator's row, which gives only the outcome.
export function callRow(call, status, onChoose) {
  const [what, check] = callText(call, !onChoose);
  const notes = onChoose ? [check, call.rule, call.margin != null && margin(call), call.verdict === "close" && messages.referred, messages.callStatuses[status]] : [];
  const parts = [
    el("time", {}, call.period === "shoot_out" ? "–:––" : clockText(call.period === "opening" ? Math.max(call.t, 0) : call.played_s)),
    el("span", {}, el("span", { class: "text" }, what), el("small", {}, notes.filter(Boolean).join(" · "))),
  ];
  const playable = onChoose && !WITHOUT_REPLAY.includes(call.kind) && !((call.by_hand || call.kind === "time") && live.status?.no_camera);
  const content = playable ? button([...parts, icon("replay")], () => onChoose(call)) : el("div", {}, parts);
  return el("li", { "data-kind": call.kind, "data-verdict": onChoose && call.verdict, "data-fate": status }, content);
}

// A correction's call is issued late, with the time of the decision that it replaces.
export const inOrder = (calls) => [...calls].sort((a, b) => a.t - b.t);

export function callStatus(call, match) {
  if (match.withdrawn.includes(call.number)) return "withdrawn";
  if (match.open.some(({ id, waiting }) => id === call.id && waiting)) return "waiting";
  return match.answered[call.id];
}

export function callsView(onChoose, wanted = () => true) {
  const list = el("ol", { id: "calls", class: "calls", "data-empty": messages.noCallsYet });
  onChange(() => {
    const { match, calls } = live;
    if (!match) return;
    const waiting = match.open.map((call) => [call.id, call.waiting]);
    fillIfChanged(list, [match.id, live.callsEdition, live.status?.no_camera, calls.length, match.withdrawn, match.answered, waiting], () =>
      inOrder(calls)
        .map((call) => [call, callStatus(call, match)])
        .filter((each) => wanted(...each))
        .slice(-MAX_ROWS)
        .reverse()
        .map(([call, status]) => callRow(call, status, onChoose)),
    );
  });
  return el("section", { id: "log" }, el("h2", {}, messages.calls), list);
}
