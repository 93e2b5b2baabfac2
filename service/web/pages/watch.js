// The spectators' page. It can change nothing, and shows a call only once it stands.

import { el } from "./lib/dom.js";
import { follow, live, onCall, onChange } from "./lib/live.js";
import { showBanner, bannerView } from "./views/banner.js";
import { callsView, fateOf } from "./views/calls.js";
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
let fresh = [];
onCall((call, late) => late || fresh.push(call));
onChange(() => {
  pitch.draw();
  const fates = fresh.map((call) => [call, fateOf(call, live.match)]);
  for (const [call, fate] of fates) if (stands(call, fate)) showBanner(call, { settled: true });
  fresh = fates.filter(([, fate]) => fate === "waiting").map(([call]) => call);
});
follow({ topics: "match,calls,pitch,position" });
