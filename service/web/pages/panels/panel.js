// One panel at a time covers the pitch. The score, the alerts and the answer bar carry on round it.

import { button, el, fill, icon } from "../lib/dom.js";
import { onChange, redraw } from "../lib/live.js";
import { say } from "../lib/words.js";

export const panelView = el("section", { id: "panel", role: "dialog", hidden: true, tabindex: -1 });
let endings = [];

export const openPanel = () => (panelView.hidden ? null : panelView.dataset.name);

export function close() {
  for (const end of endings.splice(0)) end();
  fill(panelView).hidden = true;
  redraw();
}

// `build` is given `watch`, to follow the table while the panel is open, and `atClose`.
// `back` opens the panel that led to this one, and `steps` stands beside the title.
export function open(name, title, build, { back, steps } = {}) {
  close();
  const mine = (endings = []);
  const content = build({ watch: (draw) => mine.push(onChange(draw)), atClose: (end) => mine.push(end) });
  const returning = back && button(icon("back"), () => back(), { "aria-label": say.back });
  const heading = el("header", {}, returning, el("h1", {}, title), steps, button(icon("dismiss"), close, { "aria-label": say.close }));
  fill(panelView, heading, el("div", { class: "content" }, content)).setAttribute("aria-label", title);
  panelView.dataset.name = name;
  panelView.hidden = false;
  panelView.focus({ preventScroll: true });
}

export const group = (title, ...content) => el("section", { class: "group" }, title && el("h2", {}, title), content);
export const keys = (...buttons) => el("div", { class: "keys" }, buttons);
export const hint = (text) => el("p", { class: "hint" }, text);

export function form(onSubmit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { onsubmit }, content);
}

export const submit = (words) => el("button", { class: "primary" }, words);

document.addEventListener("keydown", (event) => event.key === "Escape" && close());
