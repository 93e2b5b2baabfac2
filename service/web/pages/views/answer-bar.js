// The answer bar: the call that can be answered, and undo. Its buttons never move.

import { debounced, decide, decisionText, toast } from "../lib/actions.js";
import { button, el, labelled, setText } from "../lib/dom.js";
import { live, onChange, redraw } from "../lib/live.js";
import { callText, messages } from "../lib/text.js";

const ANSWERS = ["accept", "dismiss", "advantage"];
const INPUT_DELAY_MS = 400; // buttons are disabled this long after a new call, since a tap then was meant for what was there before

// Returns the call that the bar shows. Once play has gone on, a goal is dismissed from its replay, so no stray tap does it.
function callToAnswer(match) {
  const newest = live.calls.findLast(({ kind }) => kind !== "shootable");
  const stands = (call) => call.id === newest?.id && !match.answered[call.id] && !newest.by_hand;
  const recent = (call) => call.kind !== "goal" || !match.play || match.play.restart;
  return match.open.find((call) => call.waiting) ?? match.open.find((call) => stands(call) && recent(call));
}

const lastDecision = (match) => match.taps.findLast((decision) => decision.type !== "undo" && decision.undone_by === null && !decision.void);

export function answerBarView(onReplay) {
  let [call, decision, inputDelay] = [null, null, null];
  const answer = debounced((type) => decide({ type, call: call.id }));
  const undo = debounced(async () => {
    const [label, match] = [decisionText(decision), live.match.id];
    const done = await decide({ type: "undo", entry: decision.index });
    if (done) toast(`${messages.undone}: ${label}`, false, [messages.redo, () => decide({ type: "undo", entry: done.index }, match)]);
  });
  const [text, note] = [el("strong"), el("small")];
  const subject = button([text, note], () => onReplay(live.calls.find(({ number }) => number === call.number)), { id: "subject" });
  const buttons = ANSWERS.map((type) => button(labelled(type, messages.decisions[type]), () => answer(type), { id: type }));
  const undoButton = button(labelled("undo", messages.decisions.undo), undo, { id: "undo" });
  const bar = el("section", { id: "answers" }, subject, buttons, undoButton);

  onChange(() => {
    if (!live.match) return;
    const before = call;
    [call, decision] = [callToAnswer(live.match), lastDecision(live.match)];
    if (call && before?.id !== call.id) {
      clearTimeout(inputDelay);
      inputDelay = setTimeout(() => redraw((inputDelay = null)), INPUT_DELAY_MS);
    }
    const others = live.match.open.filter(({ waiting }) => waiting).length - 1;
    Object.assign(bar.dataset, { call: call?.id ?? "", kind: call?.kind ?? "", verdict: call?.verdict ?? "", waiting: Boolean(call?.waiting) });
    const [what, check] = call ? callText(call) : [messages.nothingToDecide];
    setText(text, what);
    const state = call?.waiting ? messages.callStatuses.waiting + (others > 0 ? ` (+${others})` : "") : messages.applied;
    setText(note, call ? [check, call.rule, state].filter(Boolean).join(" · ") : decision ? `${messages.lastDecision}: ${decisionText(decision)}` : "");
    subject.disabled = !call?.number;
    for (const each of buttons) each.disabled = !call?.answers.includes(each.id) || inputDelay !== null || answer.busy || live.lost;
    undoButton.disabled = !decision || undo.busy || live.lost;
  });
  return bar;
}
