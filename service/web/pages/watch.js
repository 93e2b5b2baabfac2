// The spectators' page. It is read-only, shows a call only once it stands, and has no technical warnings.

import { button, el, fillIfChanged, labelled } from "./lib/dom.js";
import { live, onCall, onChange, redraw, subscribe } from "./lib/live.js";
import { beyondScoreText, messages, winnerText } from "./lib/text.js";
import { bannerView, showBanner } from "./views/banner.js";
import { callStatus, callsView } from "./views/calls.js";
import { cameraView } from "./views/camera.js";
import { noticesView, stageView } from "./views/notices.js";
import { pitchView } from "./views/pitch.js";
import { scoreView } from "./views/score.js";

const [pitch, camera] = [pitchView(), cameraView()];
const OFFENCES = ["offside", "flick_limit", "foul", "back", "keeper", "offence"];

function stands(call, fate) {
  if (fate || call.by_hand) return !fate || fate === "accept";
  const proposed = live.match.mode === "assist" && OFFENCES.includes(call.kind);
  return call.verdict === "yes" && !proposed && !["shootable", "possession"].includes(call.kind);
}

function result({ match } = live) {
  const text = match && (beyondScoreText(match, match.names) ?? (match.winner && winnerText(match, match.names)));
  return [text && ["result", "good", () => text, text]];
}
const picture = el("div", { id: "picture" });
const overview = el("div", { id: "overview" }, stageView(false, pitch.svg, picture), el("aside", {}, callsView(null, stands)));
document.body.append(scoreView(), noticesView(result), el("main", {}, overview, bannerView));

// The camera's picture is offered only while the referee shares it.
let cameraWanted = false;
const cameraKey = button(labelled("camera", messages.camera), () => redraw((cameraWanted = !cameraWanted)));
onChange(() => {
  const shared = Boolean(live.status?.picture_shared);
  fillIfChanged(picture, shared, () => shared && [camera.image, cameraKey]);
  cameraKey.setAttribute("aria-pressed", String(cameraWanted));
  camera.show(shared && cameraWanted);
  document.body.classList.toggle("no-pitch", !live.pitch && !shared);
});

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
