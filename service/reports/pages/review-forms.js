// Turns a reader's taps into corrections. review-browser.js or review-library.js defines `correct`, which keeps one.
"use strict";

const TEAMS = ["home", "away"];
const DOUBLE_TAP_MS = 500;
const page = document.body.dataset;
const [from, to] = [Number(page.from), Number(page.to)];
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const clock = (t) => `${Math.floor(t / 60)}:${String(Math.floor(t % 60)).padStart(2, "0")}`;
let match = JSON.parse(byId("report").dataset.script);

function say(key, values = {}) {
  const message = match.words[key] ?? match.words[`${key}.${values.count === 1 ? "one" : "other"}`];
  const number = match.words[`numbers.${values.count}`] ?? values.count;
  return message.replace(/\{(\w+)\}/g, (_, name) => ({ number, ...values })[name]);
}

function element(tag, properties, data = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, data);
  return made;
}

// Reads "12:30", "0:14.9", "1:02:30" or, as a phone's number keys allow, "12.30". A bare number could be minutes or seconds.
function secondsIn(text) {
  const found = /^\s*(?:(\d+):(?=\d\d:))?(\d+)[:.,']([0-5]\d)(?:[.,](\d{1,3}))?\s*$/.exec(text);
  return found ? 3600 * (found[1] ?? 0) + 60 * found[2] + Number(`${found[3]}.${found[4] ?? 0}`) : NaN;
}

function checkTime(field) {
  const t = secondsIn(field.value);
  const known = !field.value.trim() || (t >= Math.floor(from) && t <= Math.ceil(to));
  field.setCustomValidity(known ? "" : say("script.badTime", { from: clock(from), to: clock(to) }));
}

function offerAdding(adding) {
  byId("adding").hidden = !adding;
  byId("tools").hidden = adding;
}

function showTools() {
  for (const tool of all("[data-needs-script]")) tool.hidden = false;
  offerAdding(!byId("adding").hidden);
}

function download(href, name) {
  element("a", { href, download: name }).click();
}

const callOf = (card) => ({ kind: card.dataset.kind, t: Number(card.dataset.t), added: "added" in card.dataset, missed: "missed" in card.dataset });

// Returns the camera's possible goal that a goal timed by a reader would be, if there is one.
function cameraGoalNear(t) {
  const apart = (card) => Math.abs(card.dataset.t - t);
  const near = all("#cards > [id^=call][data-team]").filter((card) => apart(card) < match.sameGoalS);
  return near.sort((one, other) => apart(one) - apart(other))[0];
}

function onCardKey(key, card) {
  if (key.name === "clip") return download(card.querySelector("video").src, `${card.id}.mp4`);
  if (key.name === "note") {
    const note = prompt(say("script.note"), card.querySelector(".note").textContent);
    return note === null || correct({ ...callOf(card), note: [...note.trim()].slice(0, match.longestNote).join("") });
  }
  // A second press on the chosen ruling takes it back.
  const ruling = key.name === "remove" || key.getAttribute("aria-pressed") === "true" ? null : key.value;
  return correct({ ...callOf(card), ruling, scorer: ruling === "goal" ? match.marks[key.dataset.team] : null });
}

// A double tap's second half would press the same key again, or another that has just moved there. So for a moment an
// invisible cover lies over the place.
function ignoreSecondTap(x, y) {
  const cover = element("div", { className: "tap-cover", onmousedown: (event) => event.preventDefault() });
  Object.assign(cover.style, { left: `${x}px`, top: `${y}px` });
  document.documentElement.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}

document.addEventListener("click", ({ target, clientX, clientY, detail }) => {
  if (detail && target.closest("button, summary, label[for], a, .words img")) ignoreSecondTap(clientX, clientY);
  if (target.matches(".words img")) target.classList.toggle("large");
  if (!target.matches("button[type=button]")) return;
  if (target.closest(".call")) onCardKey(target, target.closest(".call"));
  if (target.id === "add") {
    offerAdding(true);
    byId("adding").elements.time.focus();
  }
  target.dispatchEvent(new CustomEvent("press", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => target.name === "time" && checkTime(target));
document.addEventListener("reset", () => offerAdding(false));
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id !== "adding") return;
  const { team, time } = event.target.elements;
  const t = secondsIn(time.value);
  const goal = { kind: "goal", t, added: true, missed: !cameraGoalNear(t), ruling: "goal", scorer: match.marks[team.value] };
  event.target.reset();
  correct(goal);
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    const video = target.querySelector("video");
    if (!video) return;
    if (!target.open) return video.pause();
    for (const other of all(".scene details[open]")) other.open = other === target;
    video.currentTime = 0;
    video.play().catch(() => {}); // its own controls still work
  },
  true,
);
