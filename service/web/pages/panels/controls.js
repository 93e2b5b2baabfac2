// The Controls panel: a key for every decision, and the list of those that were made.

import { decide } from "../lib/actions.js";
import { button, choice, el, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { messages } from "../lib/text.js";
import { bothTeamsKeys, decideAndClose, matchKeys } from "./decision-keys.js";
import { decisionList } from "./decision-list.js";
import { group, open } from "./panel.js";

// Not a `choice`, which would show as pressed even if the decision were refused.
function termKeys(watch, type, name, title, labels) {
  const keys = el("div");
  const key = (value) => button(labels[value], () => decide({ type, [name]: value }), { "aria-pressed": String(value === live.match[name]) });
  watch(() => fillIfChanged(keys, live.match[name], () => el("div", { class: "choice" }, Object.keys(labels).map(key))));
  return group(title, keys);
}

function keysStep({ watch }) {
  const [target, teams] = [{ give: decideAndClose, back: openControls }, el("div")];
  const draw = () => fillIfChanged(teams, [live.match.names, live.match.period === "shoot_out"], () => bothTeamsKeys(target, live.match.period));
  draw();
  watch(draw);
  const terms = () => [termKeys(watch, "set_mode", "mode", messages.mode, messages.modes), termKeys(watch, "set_scope", "scope", messages.scope, messages.scopes)];
  return [teams, matchKeys(target), !live.status.no_camera && terms()];
}

const STEPS = { keys: keysStep, decisions: ({ watch }) => decisionList(watch, () => openControls("decisions")) };

export function openControls(step = "keys") {
  open("controls", messages.controls, STEPS[step], { steps: choice(messages.controls, messages.controlSteps, step, openControls) });
}
