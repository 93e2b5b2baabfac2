// Sends each change to the library, which stores it with the results, and then shows the page as the server has it.

const WAITING_MS = 2000; // between looks, while highlights are being made
const CONTAINERS = "#report, #calls, #cards, #halves"; // their children are replaced one by one
const markup = new WeakMap(); // each part of the page, as the server sent it
let [queue, timer, saving] = [Promise.resolve(), null, 0];

function remember(parent) {
  for (const child of parent.children) {
    if (child.matches(CONTAINERS)) remember(child);
    else markup.set(child, child.outerHTML);
  }
}

// Replaces only what differs, so that the reader keeps their place, their filter and the replay that is playing.
function update(parent, fresh) {
  const old = [...parent.children];
  const wanted = [...fresh.children].map((child) => {
    const same = old.find((each) => each.id === child.id && (child.matches(`${CONTAINERS}, input`) || markup.get(each) === child.outerHTML));
    if (same && child.matches(CONTAINERS)) update(same, child);
    if (!same) remember({ children: [child] });
    return same ?? child;
  });
  for (const each of old) if (!wanted.includes(each)) each.remove();
  wanted.forEach((each, n) => parent.children[n] === each || parent.insertBefore(each, parent.children[n] ?? null));
}

function finish() {
  for (const styled of all("[data-style]")) styled.style.cssText = styled.dataset.style;
  showTools();
  clearTimeout(timer);
  if (["making", "paused"].includes(byId("sharing").dataset.highlights)) timer = setTimeout(() => inTurn(awaitHighlights), WAITING_MS);
}

async function awaitHighlights() {
  const state = await (await fetch(`${page.api}/highlights`)).json();
  return state === byId("sharing").dataset.highlights ? finish() : refresh();
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return location.reload();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const report = fresh.getElementById("report");
  Object.assign(byId("report").dataset, report.dataset);
  [match, document.title] = [JSON.parse(report.dataset.script), fresh.title];
  update(byId("report"), report);
  finish();
}

function inTurn(step, failure) {
  queue = queue.then(step).catch((error) => {
    if (failure) Object.assign(byId("notice"), { hidden: false, textContent: error.words?.[document.documentElement.lang] ?? failure });
    finish();
  });
  return queue;
}

function send(method, path, body) {
  document.body.dataset.saving = ++saving;
  inTurn(async () => {
    const response = await fetch(page.api + path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
    if (!response.ok) throw await response.json();
    byId("notice").hidden = true;
    await refresh();
  }, say("script.notKept")).then(() => (document.body.dataset.saving = --saving));
}

function correct(change) {
  send("POST", "/corrections", change);
}

document.addEventListener("press", ({ target }) => {
  if (target.id === "swap") send("PATCH", "/facts", { home: match.marks.away });
  if (target.id === "make-highlights") send("POST", "/highlights");
});
document.addEventListener("submit", ({ target: { id, elements } }) => {
  if (id !== "stating") return;
  const names = Object.fromEntries(TEAMS.map((team) => [team, elements[team].value.trim()]).filter(([, name]) => name));
  send("PATCH", "/facts", { names, half_time_s: secondsIn(elements.time.value) || null });
});
document.addEventListener("visibilitychange", () => void (document.hidden || inTurn(refresh)));
byId("notice").addEventListener("click", ({ target }) => (target.hidden = true));
remember(byId("report"));
finish();
