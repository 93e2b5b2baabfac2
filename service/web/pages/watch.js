// The spectators' page. It is read-only, and shows a call only once it stands.

import { el } from "./lib/dom.js";
import { live, onCall, onChange, subscribe } from "./lib/live.js";
import { bannerView, showBanner } from "./views/banner.js";
import { callStatus, callsView } from "./views/calls.js";
import { noticesView, stageView } from "./views/notices.js";
import { pitchView } from "./views/pitch.js";
import { scoreView } from "./views/score.js";

const pitch = pitchView();
const OFFENCES = ["offside", "flick_limit", "foul", "back", "keeper", "offence"];

function stands(call, fate) {
  if (fate || call.by_hand) return !fate || fate === "accept";
  const proposed = live.match.mode === "assist" && OFFENCES.includes(call.kind);
  return call.verdict === "yes" && !proposed && !["shootable", "possession"].includes(call.kind);
}

const overview = el("div", { id: "overview" }, stageView(pitch.svg), el("aside", {}, callsView(null, stands)));
document.body.append(scoreView(), noticesView(), el("main", {}, overview, bannerView));

// A goal that waits for the referee is announced when it is given.
let unannounced = [];
onCall((call, late) => late || unannounced.push(call));
onChange(() => {
  pitch.draw();
  const statuses = unannounced.map((call) => [call, callStatus(call, live.match)]);
  for (const [call, fate] of statuses) if (stands(call, fate)) showBanner(call, { settled: true });
  unannounced = statuses.filter(([, fate]) => fate === "waiting").map(([call]) => call);
});
subscribe({ topics: "match,calls,pitch,position" });
