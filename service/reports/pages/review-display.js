// Shows corrections in a report that has no server. Each ruling's key carries its wording and what it counts for.

const EFFECTS = ["team", "standing", "shooter", "outcome", "tally", "verdict", "ruling", "rule"];
const ON_TARGET = ["goal", "no goal", "saved", "open"];
const timeOf = (node) => Number(node.dataset.t);

// Returns the team of this page that a correction means. After a new analysis, home may be the other set of figures.
function teamMeant({ team, colour }) {
  const labelled = TEAMS.find((each) => match.marks[each].team === team);
  const apart = (each) => Math.hypot(...match.marks[each].colour.map((level, n) => level - colour[n]));
  const other = TEAMS.find((each) => each !== labelled);
  return colour && match.marks.home.colour && apart(other) < apart(labelled) ? other : labelled;
}

function cardFor({ kind, t, added, missed }) {
  if (missed && cameraGoalNear(t)) return cameraGoalNear(t); // a new analysis has found it
  const kinds = match.goalKinds.includes(kind) ? match.goalKinds : [kind];
  const rank = (card) => Math.abs(timeOf(card) - t) + (card.dataset.team ? 0 : 1);
  return all("#cards > .call")
    .filter((card) => kinds.includes(card.dataset.kind) && "added" in card.dataset === Boolean(added))
    .filter((card) => Math.abs(timeOf(card) - t) < (added ? 0.05 : match.sameCallS))
    .sort((one, other) => rank(one) - rank(other))[0];
}

function addCard({ kind, t, added, missed }, team) {
  const card = byId("added").content.firstElementChild.cloneNode(true);
  card.id = `added-${Math.round(t * 100)}`;
  Object.assign(card.dataset, { kind, t, team, shooter: team }, added && { added: "" }, missed && { missed: "" });
  card.querySelector("time").textContent = `${clock(t)}.${Math.floor((t * 10 + 1e-6) % 10)}`;
  card.querySelector("h3").textContent = match.addedTexts[team];
  return byId("cards").insertBefore(card, all("#cards > .call").find((other) => timeOf(other) > t) ?? null);
}

function showRuling(card, key) {
  for (const name of EFFECTS) {
    if (name in key.dataset) card.dataset[name] = key.dataset[name];
    else delete card.dataset[name];
  }
  card.querySelector("h3").textContent = key.dataset.text;
  for (const clause of all(".clause", card)) clause.hidden = clause.dataset.rule !== key.dataset.rule;
  for (const other of all("[data-text]", card)) other.setAttribute("aria-pressed", other === key);
}

function showCorrection(change) {
  let card = cardFor(change);
  if ("ruling" in change) {
    const team = change.ruling === "goal" && teamMeant(change.scorer);
    const keys = card ? all("[data-text]", card) : [];
    const key = keys.find((each) => each.value === (change.ruling ?? "") && (!team || each.dataset.team === team));
    if (key) showRuling(card, key);
    else if (team) {
      // The camera offers no such goal, so it gets a card of its own, in place of any goal that the camera called.
      const noGoal = keys.find((each) => each.value === "no_goal");
      const note = card?.querySelector(".note").textContent ?? "";
      if (noGoal) showRuling(card, noGoal);
      const own = keys.length ? { ...change, kind: "goal", added: true, missed: false } : change;
      cardFor(own)?.remove();
      card = addCard(own, team);
      card.querySelector(".note").textContent = note;
    } else if (!keys.length) card?.remove();
  }
  if (card?.querySelector(".note") && "note" in change) card.querySelector(".note").textContent = change.note;
}

// Exchanges the report with its copy in which home and away are swapped. That has no pictures, so they are moved over.
function showOtherWay() {
  const [old, held] = [byId("report"), byId("other-way").content];
  const fresh = document.adoptNode(held.firstElementChild);
  const sources = new Map(all("[data-media]", old).map((each) => [each.dataset.media, each.src]));
  for (const each of all("[data-media]", fresh)) each.src = sources.get(each.dataset.media);
  old.replaceWith(fresh);
  for (const each of all("[data-media]", old)) each.src = "data:,";
  held.append(old);
  match = JSON.parse(fresh.dataset.script);
}

function showGoals(goals) {
  for (const old of all(".mark, .scorers li")) old.remove();
  for (const card of goals.filter((each) => each.dataset.standing !== "dismissed")) {
    const { team, standing } = card.dataset;
    const [t, href] = [timeOf(card), `#${card.id}`];
    const title = `${clock(t)} ${card.querySelector("h3").textContent}`;
    const mark = element("a", { className: `mark ${team}`, href, title }, { standing });
    mark.style.left = `${Math.min(Math.max((100 * (t - from)) / (to - from), 0), 100)}%`;
    byId("timeline").append(mark);
    const scorer = element("li", {}, { standing });
    scorer.append(element("a", { href, textContent: clock(t) }));
    document.querySelector(`.scorers.${team}`).append(scorer);
  }
}

// Redraws the shots that have a call, and returns the data of all that count.
function showShots(part, cards) {
  const given = cards.filter((card) => card.id.startsWith("added"));
  for (const dot of all(".shot[data-card^=call]", part)) {
    const { shooter = "", outcome = "" } = byId(dot.dataset.card).dataset;
    const way = shooter === "away" ? -1 : 1;
    Object.assign(dot.dataset, { shooter, outcome });
    const attributes = { class: `shot ${shooter}`, cx: way * (dot.dataset.x ?? 0), cy: -way * (dot.dataset.y ?? 0), r: outcome === "goal" ? 22 : 14 };
    for (const [name, value] of Object.entries(attributes)) dot.setAttribute(name, value);
  }
  const keptOut = all(".shot[data-card^=shot]", part).filter((dot) => {
    const scored = given.some((card) => card.dataset.team === dot.dataset.shooter && Math.abs(timeOf(card) - timeOf(dot)) < match.sameShotS);
    dot.classList.toggle("scored", scored);
    return !scored;
  });
  return [...keptOut, ...cards.filter((card) => card.dataset.shooter)].map((node) => node.dataset);
}

function showStatistics(part) {
  const cards = all("#cards > .call").filter((card) => timeOf(card) >= part.dataset.from && timeOf(card) < part.dataset.to);
  const [shots, calls] = [showShots(part, cards), cards.map((card) => card.dataset)];
  const counted = {
    goals: (team) => calls.filter((call) => call.standing === "counted" && call.team === team),
    shots: (team) => shots.filter((shot) => shot.shooter === team),
    onTarget: (team) => shots.filter((shot) => shot.shooter === team && ON_TARGET.includes(shot.outcome)),
    corners: (team) => calls.filter((call) => call.tally === `corners ${team}` && call.t >= match.warmUpUntil),
    offences: (team) => calls.filter((call) => call.tally === `offences ${team}` && call.t >= match.warmUpUntil),
  };
  for (const [name, those] of Object.entries(counted)) {
    const [row, counts] = [part.querySelector(`[data-row=${name}]`), TEAMS.map((team) => those(team).length)];
    all("td", row).forEach((cell, n) => (cell.textContent = counts[n]));
    all(".bar i", row).forEach((bar, n) => (bar.style.width = `${(100 * counts[n]) / (counts[0] + counts[1] || 1)}%`));
  }
}

function showTotals() {
  const goals = all("#cards > [data-team]");
  const standing = (value) => goals.filter((card) => card.dataset.standing === value);
  const score = TEAMS.map((team) => standing("counted").filter((card) => card.dataset.team === team).length);
  const open = standing("open");
  const waiting = say("toReview", { count: open.length });
  const count = all("#cards > .call").filter((card) => card.dataset.ruling || card.querySelector(".note")?.textContent).length + match.swapped;
  showGoals(goals);
  all(".window").forEach(showStatistics);
  byId("score").textContent = score.join("–");
  Object.assign(byId("open"), { hidden: !open.length, textContent: waiting, href: `#${open[0]?.id}` });
  Object.assign(byId("amended"), { hidden: !count, textContent: say("changes", { count }) });
  document.title = say("title", { ...match.names, score: score.join("-") + (open.length ? `, ${waiting}` : "") });
}
