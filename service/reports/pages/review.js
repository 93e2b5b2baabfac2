// The reader's review. It is kept in the browser, and in the page itself when a copy is saved.
"use strict";

const FORMAT = 1;
const NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const TEAMS = ["home", "away"];
const page = document.body.dataset;
const [from, to] = [Number(page.from), Number(page.to)];
const key = `flickref-review-${page.report}`;
const byId = (id) => document.getElementById(id);
const nameOf = (team) => byId(`${team}-name`).textContent;
const clock = (t) => `${Math.floor(t / 60)}:${String(Math.floor(t % 60)).padStart(2, "0")}`;
const fresh = () => ({ format: FORMAT, standings: {}, added: [] });

function parsed(text) {
  try {
    const stored = JSON.parse(text);
    return stored.format === FORMAT ? stored : null;
  } catch {
    return null;
  }
}

function stored() {
  try {
    return localStorage.getItem(key);
  } catch {
    return null; // some browsers refuse it to a file
  }
}

let review = parsed(stored()) ?? parsed(page.review) ?? fresh();

function change(edit) {
  edit();
  try {
    localStorage.setItem(key, JSON.stringify(review));
  } catch {
    // It lasts until the page is closed, and a copy can still be saved.
  }
  show();
}

function element(tag, properties, data = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, data);
  return made;
}

function showAdded() {
  for (const card of document.querySelectorAll("[data-added]")) card.remove();
  review.added.forEach(({ team, t }, number) => {
    const card = byId("added").content.firstElementChild.cloneNode(true);
    card.id = `added-${number}`;
    Object.assign(card.dataset, { added: number, team, t });
    card.querySelector("time").textContent = clock(t);
    card.querySelector("h3").textContent = `Goal for ${nameOf(team)}`;
    byId("cards").insertBefore(card, [...byId("cards").children].find((other) => Number(other.dataset.t) > t) ?? null);
  });
}

function showGoals(candidates) {
  for (const old of document.querySelectorAll(".mark, .scorers li")) old.remove();
  for (const card of candidates.filter((each) => each.dataset.standing !== "dismissed")) {
    const { team, standing } = card.dataset;
    const [t, href] = [Number(card.dataset.t), `#${card.id}`];
    const title = `${clock(t)} ${card.querySelector("h3").textContent}`;
    const mark = element("a", { className: `mark ${team}`, href, title }, { standing });
    mark.style.left = `${Math.min(Math.max((100 * (t - from)) / (to - from), 0), 100)}%`;
    byId("timeline").append(mark);
    const scorer = element("li", {}, { standing });
    scorer.append(element("a", { href, textContent: clock(t) }));
    document.querySelector(`.scorers.${team}`).append(scorer);
  }
}

function show() {
  showAdded();
  let changes = review.added.length;
  for (const card of document.querySelectorAll("[data-called]")) {
    card.dataset.standing = review.standings[card.id] ?? card.dataset.called;
    changes += card.dataset.standing !== card.dataset.called;
    card.querySelector(".review").hidden = false;
    for (const button of card.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.value === card.dataset.standing);
    }
  }
  const candidates = [...document.querySelectorAll("#cards > [data-team]")];
  const standing = (value) => candidates.filter((card) => card.dataset.standing === value);
  const score = TEAMS.map((team) => standing("counted").filter((card) => card.dataset.team === team).length);
  const open = standing("open");
  const waiting = `${NUMBERS[open.length] ?? open.length} to review`;
  showGoals(candidates);
  byId("score").textContent = score.join("–");
  Object.assign(byId("open"), { hidden: !open.length, textContent: waiting, href: `#${open[0]?.id}` });
  const amended = `${NUMBERS[changes] ?? changes} ${changes === 1 ? "change" : "changes"} by a reader`;
  Object.assign(byId("amended"), { hidden: !changes, textContent: amended });
  byId("save").hidden = byId("reset").hidden = !changes;
  document.title = `${nameOf("home")} v ${nameOf("away")}: ${score.join("-")}${open.length ? `, ${waiting}` : ""}`;
}

function offerAdding(adding) {
  byId("adding").hidden = !adding;
  byId("tools").hidden = adding;
}

// "12:30", "12.30" or "1:02:30". A bare number could be minutes or seconds.
function secondsIn(text) {
  if (!/^\s*\d+([:.,'][0-5]\d){1,2}\s*$/.test(text)) return NaN;
  return text.split(/[:.,']/).reduce((sum, part) => 60 * sum + Number(part), 0);
}

byId("cards").addEventListener("click", ({ target }) => {
  const card = target.closest(".call");
  if (target.matches(".words img")) target.classList.toggle("large");
  if (!target.matches("button")) return;
  if (target.value === "removed") change(() => review.added.splice(Number(card.dataset.added), 1));
  else change(() => (review.standings[card.id] = target.value));
});

byId("cards").addEventListener(
  "toggle",
  ({ target }) => {
    const video = target.querySelector("video");
    if (!target.open) return video.pause();
    for (const other of document.querySelectorAll("details[open]")) other.open = other === target;
    video.currentTime = 0;
    video.play().catch(() => {}); // its own controls still work
  },
  true,
);

const { team: teamField, time: timeField } = byId("adding").elements;
timeField.addEventListener("input", () => {
  const t = secondsIn(timeField.value);
  const known = t >= Math.floor(from) && t <= Math.ceil(to);
  timeField.setCustomValidity(known ? "" : `Give minutes and seconds, from ${clock(from)} to ${clock(to)}.`);
});
byId("adding").addEventListener("submit", (event) => {
  event.preventDefault();
  change(() => review.added.push({ team: teamField.value, t: secondsIn(timeField.value) }));
  byId("adding").reset();
});
byId("adding").addEventListener("reset", () => offerAdding(false));
byId("add").addEventListener("click", () => {
  offerAdding(true);
  timeField.focus();
});
byId("reset").addEventListener("click", () => change(() => (review = fresh())));

byId("save").addEventListener("click", () => {
  const copy = document.documentElement.cloneNode(true);
  // A name of its own, or an older review in the receiver's browser would hide this one.
  Object.assign(copy.querySelector("body").dataset, { review: JSON.stringify(review), report: `copy-${Date.now()}` });
  for (const tool of copy.querySelectorAll(".tools, #cards .review")) tool.hidden = !tool.closest("[data-added]");
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" }));
  element("a", { href, download: "report-reviewed.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

offerAdding(false);
show();
