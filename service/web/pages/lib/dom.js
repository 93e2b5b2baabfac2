// Builds elements. Strings always go in as text, never as markup.

import "./double-taps.js";

function initialise(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export const el = (name, attributes = {}, ...children) => initialise(document.createElement(name), attributes, children);

export const svgEl = (name, attributes = {}, ...children) =>
  initialise(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Rebuilds the node's children only when `key` changes, so that a button is not replaced while it is being pressed.
export function fillIfChanged(node, key, build) {
  const text = JSON.stringify(key);
  if (node.builtFor === text) return;
  node.builtFor = text;
  fill(node, build());
}

// Returns a row of buttons, of which one is chosen at a time.
export function choice(label, options, chosen, onChoose) {
  const buttons = Object.entries(options).map(([value, text]) =>
    button(text, () => choose(value), { "aria-pressed": String(value === String(chosen)), value }),
  );
  function choose(value) {
    for (const each of buttons) each.setAttribute("aria-pressed", String(each.value === value));
    onChoose(value);
  }
  return el("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

export const field = (label, input) => el("label", { class: "field" }, el("span", {}, label), input);

const ICONS = {
  play: "M7 4l13 8-13 8z",
  stop: "M8 5v14M16 5v14",
  controls: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  replay: "M4 12a8 8 0 1 0 3-6.2L4 8.5M4 4v4.5h4.5M11 9.5l4 2.5-4 2.5z",
  alerts: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6.5a8 8 0 0 1 0 11",
  setUp: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 9.5a2.5 2.5 0 1 0 .01 0",
  matches: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  turn: "M20 12a8 8 0 1 1-3-6.2l3 2.7M20 4v4.5h-4.5",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 .01 0",
  distance: "M3 12h18M3 8v8M21 8v8M9 12v-2M15 12v-2",
  accept: "M4 13l5 5L20 7",
  dismiss: "M6 6l12 12M18 6L6 18",
  advantage: "M5 6l6 6-6 6M13 6l6 6-6 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  back: "M15 5l-7 7 7 7",
  earlier: "M6 5v14M19 5l-9 7 9 7z",
  later: "M18 5v14M5 5l9 7-9 7z",
};

export const icon = (name) =>
  svgEl("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svgEl("path", { d: ICONS[name] }));

export const labelled = (name, text) => [icon(name), el("span", {}, text)];
