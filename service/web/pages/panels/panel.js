// Opens and closes panels. One at a time covers the pitch, while the score, the alerts and the answer bar stay live.

import { closeOnBack } from "../lib/back-button.js";
import { button, el, fill, icon } from "../lib/dom.js";
import { onChange, redraw } from "../lib/live.js";
import { messages } from "../lib/text.js";

export const panelView = el("section", { id: "panel", role: "dialog", hidden: true, tabindex: -1 });
let cleanups = [];

export const currentPanel = () => (panelView.hidden ? null : panelView.dataset.name);

export function close() {
  for (const cleanup of cleanups.splice(0)) cleanup();
  fill(panelView).hidden = true;
  redraw();
}

// `build` returns the content. It is given `watch`, to redraw on changes while the panel is open, and `atClose`, to clean up.
// `back` opens the panel that led to this one, and `steps` is shown beside the title.
export function open(name, title, build, { back, steps } = {}) {
  close();
  const ownCleanups = (cleanups = [closeOnBack(close)]);
  const content = build({ watch: (draw) => ownCleanups.push(onChange(draw)), atClose: (cleanup) => ownCleanups.push(cleanup) });
  const backButton = back && button(icon("back"), () => back(), { "aria-label": messages.back });
  const heading = el("header", { "data-offline": true }, backButton, el("h1", {}, title), steps, button(icon("dismiss"), close, { "aria-label": messages.close }));
  fill(panelView, heading, el("div", { class: "content" }, content)).setAttribute("aria-label", title);
  panelView.dataset.name = name;
  panelView.hidden = false;
  panelView.focus({ preventScroll: true });
}

export const group = (title, ...content) => el("section", { class: "group" }, title && el("h2", {}, title), ...content);
export const buttonRow = (...buttons) => el("div", { class: "keys" }, ...buttons);
export const hint = (text) => el("p", { class: "hint" }, text);

export function form(onSubmit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { onsubmit }, ...content);
}

export const submit = (label) => el("button", { class: "primary" }, label);
