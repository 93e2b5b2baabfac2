// The scorer's keys, which take the place of the pitch and the lights at a table with no camera.

import { button, el, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { messages, opponent, table, TEAMS } from "../lib/text.js";
import { cardKey, commonRestartKeys, decideAndClose, decisionKey, goalKey, missKey, teamTitle } from "../panels/decision-keys.js";
import { libraryLink } from "../panels/matches.js";
import { openPair } from "../panels/pair.js";

const target = { give: (decision) => (table.referee ? decideAndClose(decision) : openPair()), back: null };

function teamKeys(team, { period, shooter, shots, over }) {
  const shootOut = period === "shoot_out";
  const lesser = !shootOut && el("div", { class: "lesser" }, commonRestartKeys(target, team));
  const scoring = shootOut ? [goalKey(target, team), missKey(target, team)] : [goalKey(target, team)];
  for (const key of scoring) key.disabled = shootOut && (over || (shots.length > 0 && shooter === opponent(team)));
  const keys = [...scoring, cardKey(target, team), lesser];
  return el("section", { "data-team": team, class: shooter === team && "due" }, el("h2", {}, teamTitle(team)), keys);
}

// `onNoCamera` shows why there is none.
export function scorerView(onNoCamera) {
  const node = el("div", { id: "scorer" });
  function draw() {
    const { names, period, shooter, shots, over, play } = live.match;
    const endable = Boolean(play) && period !== "shoot_out";
    const endKey = () => decisionKey(target, messages.decisions.end_period, { type: "end_period" }, { disabled: !endable });
    const footer = () => el("footer", {}, endKey(), libraryLink(), button(`${messages.withoutCamera}…`, onNoCamera, { class: "quiet" }));
    fillIfChanged(node, [names, period, shooter, shots.length, over, endable], () => [TEAMS.map((team) => teamKeys(team, live.match)), footer()]);
  }
  return { node, draw };
}
