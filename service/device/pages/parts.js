// The small pieces from which the Device page is built.

import { button, el, fill } from "/pages/web/lib/dom.js";
import { errorText, messages } from "./session.js";

const CONFIRM_MS = 5000;

export const section = (title, ...content) => el("section", {}, title && el("h2", {}, title), content);
export const hint = (text) => el("p", { class: "hint" }, text);
export const notice = (text, tone = "") => el("p", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, text);
export const keys = (...buttons) => el("div", { class: "keys" }, buttons);
export const download = (label, path) => el("a", { class: "button", href: `/api/v1/device${path}`, download: true }, label);

export function select(options, chosen, attributes = {}) {
  return el("select", attributes, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

// Runs `action` with `control` disabled, and shows in `outcome` why it failed.
export async function attempt(control, outcome, action) {
  control.disabled = true;
  fill(outcome);
  try {
    await action();
  } catch (error) {
    fill(outcome, notice(errorText(error), "bad")).scrollIntoView({ block: "nearest" });
  } finally {
    control.disabled = false;
  }
}

export function form(label, action, ...content) {
  const [submit, outcome] = [el("button", { class: "primary" }, label), el("div")];
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, outcome, action);
  };
  return el("form", { onsubmit }, content, el("footer", {}, outcome, submit));
}

export function actionButton(label, outcome, action, attributes = {}) {
  const node = button(label, () => attempt(node, outcome, action), attributes);
  return node;
}

// Returns a button that asks for a second tap before it acts.
export function confirmedButton(label, outcome, action) {
  const node = button(label, () => {
    if (node.classList.contains("danger")) return attempt(node, outcome, action);
    fill(node, messages.tapAgain).classList.add("danger");
    setTimeout(() => fill(node, label).classList.remove("danger"), CONFIRM_MS);
  });
  return node;
}
