// The Checks tab: what `doctor` finds on the running camera, with its remedies, and Refocus.

import { el, fill } from "/pages/web/lib/dom.js";
import { actionButton, hint, keys, notice } from "./parts.js";
import { ask, language, messages } from "./session.js";

function row({ check, name, state, summary, remedy }) {
  const words = el("div", {}, el("strong", {}, name[language]), el("p", {}, summary[language]), remedy && el("p", { class: "remedy" }, remedy[language]));
  return el("li", { class: state, "data-check": check }, el("span", { class: "state" }, messages.checks.states[state]), words);
}

export async function checksTab() {
  const [view, outcome] = [el("div", { class: "tab" }), el("div")];
  async function refocus() {
    await ask("POST", "/device/refocus");
    fill(outcome, notice(messages.checks.refocusing));
  }
  async function examine() {
    const { checks, picture, focus } = await ask("GET", "/device/checks");
    const actions = keys(actionButton(messages.checks.again, outcome, examine), focus && actionButton(messages.checks.refocus, outcome, refocus));
    const shown = picture && el("figure", {}, el("img", { src: picture, alt: messages.checks.picture }), hint(messages.checks.picture));
    fill(view, actions, outcome, el("div", { class: "columns" }, el("ul", { class: "checks" }, checks.map(row)), shown));
  }
  await examine();
  return view;
}
