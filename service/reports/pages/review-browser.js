// Keeps a reader's changes in the browser, and in the page itself when a copy is saved.
//
// Each change is stored on its own, under the video's fingerprint. So two tabs cannot overwrite each other, and the
// changes outlast a new analysis. Those in the file are not the reader's to undo.

const PREFIX = `flickref-review-2-${page.source}-`;
const inFile = JSON.parse(page.saved ?? "[]");
const merged = new Set([...match.merged, ...inFile.map((each) => each.id)]);
const unstored = []; // some browsers refuse storage to a file
const shown = new Set();

function storedItems() {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// Returns the changes that this browser has for a report of format 1, which this report has replaced.
function firstFormatChanges(report, goals) {
  const review = parsed(Object.fromEntries(storedItems())[`flickref-review-${report}`]);
  if (review?.format !== 1) return [];
  const anyGoal = (team) => Object.values(goals).find((goal) => goal.scorer.team === team)?.scorer ?? { team };
  const missed = (t) => Object.values(goals).every((goal) => Math.abs(goal.t - t) >= match.sameGoalS);
  const ruled = Object.entries(review.standings).filter(([card]) => goals[card]);
  return [
    ...ruled.map(([card, standing]) => {
      const { kind, t, scorer } = goals[card];
      const ruling = standing === "counted" ? { ruling: "goal", scorer } : { ruling: "no_goal", scorer: null };
      return { id: `${card}/${t.toFixed(2)}/${standing}`, at: 0, change: { kind, t, ...ruling } };
    }),
    ...review.added.map(({ team, t }) => ({ id: `added/${t.toFixed(2)}/${team}`, at: 0, change: { kind: "goal", t, added: true, missed: missed(t), ruling: "goal", scorer: anyGoal(team) } })),
  ];
}

function ownChanges() {
  const stored = storedItems().flatMap(([key, text]) => (key.startsWith(PREFIX) && parsed(text)) || []);
  const earlier = Object.entries(match.replacedReports).flatMap((entry) => firstFormatChanges(...entry));
  return [...earlier, ...stored, ...unstored].filter((each) => !merged.has(each.id)).sort((one, other) => one.at - other.at);
}

function show() {
  const own = ownChanges();
  if ([...shown].some((id) => !own.some((each) => each.id === id))) return location.reload(); // they were undone
  const home = [...inFile, ...own].findLast((each) => each.facts)?.facts.home;
  const swapping = home && teamMeant(home) === "away";
  if (swapping) showOtherWay();
  showTools();
  for (const { change } of swapping ? inFile : []) if (change) showCorrection(change);
  for (const { id, change } of own.filter((each) => swapping || !shown.has(each.id))) {
    if (change) showCorrection(change);
    shown.add(id);
  }
  showTotals();
  byId("unsaved").hidden = !own.length;
  byId("unsaved").firstElementChild.textContent = say(unstored.length ? "script.unstored" : "script.unsaved");
}

// `content` is a `change` to a call, or `facts` of the match.
function keep(content) {
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
  const entry = { id, at: Math.max(Date.now(), ...[...inFile, ...ownChanges()].map((each) => each.at + 1)), ...content };
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(entry));
  } catch {
    unstored.push(entry);
  }
  show();
}

function correct(change) {
  keep({ change });
}

function undoOwnChanges() {
  if (!confirm(say("script.confirmUndo"))) return;
  const keys = [...ownChanges().map((each) => PREFIX + each.id), ...Object.keys(match.replacedReports).map((report) => `flickref-review-${report}`)];
  for (const [key] of storedItems()) if (keys.includes(key)) localStorage.removeItem(key);
  location.reload();
}

function saveCopy() {
  const copy = document.documentElement.cloneNode(true);
  copy.querySelector("body").dataset.saved = JSON.stringify([...inFile, ...ownChanges()]);
  for (const cover of all(".tap-cover", copy)) cover.remove();
  for (const tool of all("[data-needs-script], #adding, #unsaved", copy)) tool.hidden = true;
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" }));
  download(href, "report-reviewed.html");
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

document.addEventListener("press", ({ target }) => {
  if (target.id !== "swap") return;
  keep({ facts: { home: match.marks.away } });
  byId("swap").focus();
});
byId("save").addEventListener("press", saveCopy);
byId("reset").addEventListener("press", undoOwnChanges);
for (const event of ["storage", "focus"]) addEventListener(event, show);
show();
