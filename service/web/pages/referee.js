// The referee's page.

import { deskNotices, teamPlaysOn, withTeamMatch } from "/pages/desk/tablet.js";
import { format } from "./lib/catalogue.js";
import { button, el, labelled, refill } from "./lib/dom.js";
import { follow, live, onCall, onChange, redraw } from "./lib/live.js";
import { prefer, prefs } from "./lib/prefs.js";
import { wake } from "./lib/sound.js";
import { decide, steadied, toastView } from "./lib/taps.js";
import { say, table } from "./lib/words.js";
import { openAlerts } from "./panels/alerts.js";
import { openControls } from "./panels/controls.js";
import { openMatches, openNew, sheetLink } from "./panels/matches.js";
import { openPair, pairFromAddress } from "./panels/pair.js";
import { close, openPanel, panelView } from "./panels/panel.js";
import { openReplay } from "./panels/replay.js";
import { openSetUp } from "./panels/set-up.js";
import { openSettle } from "./panels/settle.js";
import { alertTo, alertToTrouble, flashView } from "./views/alerts.js";
import { answersView } from "./views/answers.js";
import { bannerView } from "./views/banner.js";
import { callsView } from "./views/calls.js";
import { cameraView } from "./views/camera.js";
import { guideView } from "./views/guide.js";
import { lightsView } from "./views/lights.js";
import { noticesView, stageView } from "./views/notices.js";
import { pitchView } from "./views/pitch.js";
import { asking, endsNotice, sleptNotice, soundNotice } from "./views/reminders.js";
import { scoreView } from "./views/score.js";

const PANELS = {
  controls: [say.controls, openControls],
  replay: [say.replay, openReplay],
  alerts: [say.alerts, openAlerts],
  setUp: [say.setUp, openSetUp],
  matches: [say.matches, openMatches],
};

const paired = (action) => (...details) => (table.referee ? action(...details) : openPair());
const [pitch, camera, lights, guide] = [pitchView(paired(openSettle)), cameraView(), lightsView(), guideView()];
const asked = { camera: false, distance: false };

function toggle(name, label, effect) {
  const key = button(labelled(name, label), () => {
    asked[name] = !asked[name];
    key.setAttribute("aria-pressed", String(asked[name]));
    effect(asked[name]);
  });
  key.setAttribute("aria-pressed", "false");
  return key;
}

function turn() {
  prefer({ turn: ((prefs.turn ?? 0) + 1) % 4 });
  redraw();
}

// Start, Stop and Play: whichever comes next.
function nextWhistle({ next_period, period, clock_running, over, play }) {
  if (next_period || period === "opening") return ["play", format(say.start, { period: say.periods[next_period ?? "first_half"].toLowerCase() }), "start_period"];
  if (period === "shoot_out" && !over) return ["play", say.countdowns.shoot, "cue", { countdown: "shoot" }];
  if (over || !play) return ["play", say.decisions.play, null];
  return clock_running ? ["stop", say.decisions.stop, "stop"] : ["play", say.decisions.play, "play"];
}

function notices() {
  const { match, status } = live;
  const troubles = status?.troubles ?? [];
  const sheet = match?.over && !teamPlaysOn() && !live.desk?.waiting && !match.open.some(({ waiting }) => waiting);
  return [
    !table.referee && ["pair", "", () => asking(say.notPaired, button(say.pair, openPair))],
    ...deskNotices(paired),
    ...troubles.filter((id) => id !== "ends_guessed").map((id) => [id, id === "not_saved" ? "grave" : "", () => say.troubles[id]]),
    table.referee && troubles.includes("ends_guessed") && !match.over && endsNotice(),
    table.referee && soundNotice(),
    sleptNotice(),
    sheet && [`over-${match.id}`, "good", () => asking(say.fullTime, sheetLink(match.id), button(say.newMatch, paired(openNew)))],
  ].filter(Boolean);
}

const blow = steadied(() => {
  const [, , type, fields] = nextWhistle(live.match);
  return decide({ type, ...fields });
});
const whistle = button("", paired(blow), { id: "whistle", disabled: true });
const tabs = Object.entries(PANELS).map(([name, [label, open]]) => {
  const show = name === "alerts" ? open : paired(() => live.status && open());
  return button(labelled(name, label), () => (openPanel() === name ? close() : show()), { value: name });
});
const tools = el("div", { id: "tools" }, button(labelled("turn", say.turn), turn), toggle("camera", say.camera, camera.show), toggle("distance", say.distance, redraw));

document.body.append(
  withTeamMatch(scoreView(), paired),
  noticesView(notices),
  el(
    "main",
    {},
    el("div", { id: "overview" }, stageView(pitch.svg, camera.image), tools, el("aside", {}, lights.node, guide.node, callsView(paired(openReplay)))),
    panelView,
    bannerView,
    toastView,
  ),
  answersView(paired(openReplay)),
  el("nav", {}, whistle, tabs),
  flashView,
);

onChange(() => {
  const covered = Boolean(openPanel());
  document.getElementById("overview").inert = covered;
  if (!covered) pitch.draw({ turn: prefs.turn ?? 0, distance: asked.distance, guide: live.guide, subject: live.match?.open.find(({ waiting }) => waiting)?.id });
  document.body.classList.toggle("upright", prefs.turn % 2 === 1);
  lights.draw(asked.distance);
  guide.draw(asked.distance);
  for (const tab of tabs) tab.setAttribute("aria-pressed", String(openPanel() === tab.value));
  const setUp = tabs.find(({ value }) => value === "setUp");
  setUp.classList.toggle("flagged", Boolean(live.set_up?.advice.length || live.status?.warnings.length));
  if (!live.match) return;
  const [name, words, type] = nextWhistle(live.match);
  refill(whistle, words, () => labelled(name, words));
  whistle.disabled = !type || blow.busy;
});

// Plain http has no wake lock, so mostly all that can be done is to say that the screen went off.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", () => document.hidden || stayAwake());
document.addEventListener("click", wake, { capture: true });
// A button is left to its click, which would otherwise land on whatever the waking had put in its place.
document.addEventListener("touchend", ({ target }) => target.closest("button") || wake(), { capture: true });
window.addEventListener("hashchange", pairFromAddress);

stayAwake();
onCall(alertTo);
alertToTrouble();
follow({ rate: 25 });
pairFromAddress();
