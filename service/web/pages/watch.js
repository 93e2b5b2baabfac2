// The spectators' page. It can change nothing, and shows a call only once it stands.

import { el } from "./lib/dom.js";
import { follow, live, onCall, onChange } from "./lib/live.js";
import { showBanner, bannerView } from "./views/banner.js";
import { callsView } from "./views/calls.js";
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
onChange(() => pitch.draw());
onCall((call, late) => {
  const waiting = live.match.open.some(({ id, waiting }) => id === call.id && waiting);
  if (!late && stands(call, waiting && "waiting")) showBanner(call);
});
follow({ topics: "match,calls,pitch,position" });
