// The scorer's keys, which take the place of the pitch and the lights at a table with no camera.

import { el, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { messages, table, TEAMS } from "../lib/text.js";
import { cardKey, commonRestartKeys, decideAndClose, decisionKey, goalKey, missKey, teamTitle } from "../panels/decision-keys.js";
import { libraryLink } from "../panels/matches.js";
import { openPair } from "../panels/pair.js";

const target = { give: (decision) => (table.referee ? decideAndClose(decision) : openPair()), back: null };

function teamKeys(team, { period, shooter }) {
  const shootOut = period === "shoot_out";
  const lesser = !shootOut && el("div", { class: "lesser" }, commonRestartKeys(target, team));
  const keys = [goalKey(target, team), shootOut && missKey(target, team), cardKey(target, team), lesser];
  return el("section", { "data-team": team, class: shooter === team && "due" }, el("h2", {}, teamTitle(team)), keys);
}

export function scorerView() {
  const node = el("div", { id: "scorer" });
  function draw() {
    const { names, period, shooter, play } = live.match;
    const endable = Boolean(play) && period !== "shoot_out";
    const footer = () => el("footer", {}, decisionKey(target, messages.decisions.end_period, { type: "end_period" }, { disabled: !endable }), libraryLink());
    fillIfChanged(node, [names, period, shooter, endable], () => [TEAMS.map((team) => teamKeys(team, live.match)), footer()]);
  }
  return { node, draw };
}
