// The referee's page.

import { deskNotices, teamPlaysOn, withTeamMatch } from "/pages/desk/tablet.js";
import { debounced, decide, toastView } from "./lib/actions.js";
import { format } from "./lib/catalogue.js";
import { button, el, fillIfChanged, labelled } from "./lib/dom.js";
import { live, onCall, onChange, redraw, subscribe } from "./lib/live.js";
import { prefs, savePrefs } from "./lib/prefs.js";
import { unlockAudio } from "./lib/sound.js";
import { beyondScoreText, messages, table } from "./lib/text.js";
import { openAlerts } from "./panels/alerts.js";
import { openControls } from "./panels/controls.js";
import { openLosses } from "./panels/losses.js";
import { openMatches, openNewMatch, sheetLink } from "./panels/matches.js";
import { openPair, pairFromAddress } from "./panels/pair.js";
import { close, currentPanel, panelView } from "./panels/panel.js";
import { openReplay } from "./panels/replay.js";
import { openSetUp } from "./panels/set-up.js";
import { openSettle } from "./panels/settle.js";
import { alertToCall, alertToTrouble, flashView } from "./views/alerts.js";
import { answerBarView } from "./views/answer-bar.js";
import { bannerView } from "./views/banner.js";
import { callsView } from "./views/calls.js";
import { cameraView } from "./views/camera.js";
import { lightsView } from "./views/lights.js";
import { noticesView, stageView } from "./views/notices.js";
import { pitchView } from "./views/pitch.js";
import { guideView } from "./views/placement-guide.js";
import { endsNotice, hiddenNotice, noticeContent, soundNotice } from "./views/reminders.js";
import { scoreView } from "./views/score.js";
import { scorerView } from "./views/scorer.js";

const PANELS = {
  controls: [messages.controls, openControls],
  replay: [messages.replay, openReplay],
  alerts: [messages.alerts, openAlerts],
  setUp: [messages.setUp, openSetUp],
  matches: [messages.matches, openMatches],
};
const GRAVE_TROUBLES = ["camera_lost", "interrupted", "no_pitch", "not_saved"];

const ifPaired = (action) => (...args) => (table.referee ? action(...args) : openPair());
const [pitch, camera, lights, guide] = [pitchView(ifPaired(openSettle)), cameraView(), lightsView(), guideView()];
const scorer = scorerView(ifPaired(() => openSetUp()));
const toggles = { camera: false, distance: false };

function toggle(name, label) {
  const node = button(labelled(name, label), () => {
    toggles[name] = !toggles[name];
    node.setAttribute("aria-pressed", String(toggles[name]));
    redraw();
  });
  node.setAttribute("aria-pressed", "false");
  return node;
}

function turn() {
  savePrefs({ turn: ((prefs.turn ?? 0) + 1) % 4 });
  redraw();
}

// Returns [icon, label, decision type, decision fields] for the clock button: Start, Stop or Play, whichever comes next.
function nextClockAction({ next_period, period, clock_running, over, play }) {
  if (next_period || period === "opening") return ["play", format(messages.start, { period: messages.periods[next_period ?? "first_half"].toLowerCase() }), "start_period"];
  if (period === "shoot_out" && !over) return ["play", messages.countdowns.shoot, "cue", { countdown: "shoot" }];
  if (over || !play) return ["play", messages.decisions.play, null];
  return clock_running ? ["stop", messages.decisions.stop, "stop"] : ["play", messages.decisions.play, "play"];
}

// Returns the notices of what is wrong with the table. With no camera, those about the picture would only nag.
function troubleNotices({ phase, troubles, no_camera }) {
  const notice = (id) => [id, GRAVE_TROUBLES.includes(id) ? "grave" : "", () => messages.troubles[id]];
  const noPicture = !no_camera && ["camera_lost", "interrupted", "no_pitch"].includes(phase);
  return [
    noPicture && notice(phase),
    troubles.includes("log_damaged") && ["log_damaged", "grave", () => noticeContent(messages.troubles.log_damaged, button(messages.whatWasLost, openLosses))],
    troubles.includes("ends_guessed") && !no_camera && !live.match.over && endsNotice(),
    ...troubles.filter((id) => !["log_damaged", "ends_guessed"].includes(id)).map(notice),
  ];
}

function resultNotice(match) {
  const text = beyondScoreText(match, match.names) ?? messages.fullTime;
  return [`over-${match.id}`, "good", () => noticeContent(text, sheetLink(match.id), button(messages.newMatch, ifPaired(openNewMatch))), text];
}

// A phone shows the grave ones and the first of the others, so those that a tap clears come before those that last.
function notices() {
  const { match, status } = live;
  const over = match?.over && !teamPlaysOn() && !live.desk?.waiting && !match.open.some(({ waiting }) => waiting);
  return [
    !table.referee && ["pair", "", () => noticeContent(messages.notPaired, button(messages.pair, openPair))],
    ...deskNotices(ifPaired),
    over && resultNotice(match),
    table.referee && !over && soundNotice(),
    hiddenNotice(),
    ...(table.referee && status ? troubleNotices(status) : []),
  ];
}

const sendClockAction = debounced(() => {
  const [, , type, fields] = nextClockAction(live.match);
  return decide({ type, ...fields });
});
const clockButton = button("", ifPaired(sendClockAction), { id: "whistle", disabled: true });
const tabs = Object.entries(PANELS).map(([name, [label, open]]) => {
  const show = name === "alerts" ? open : ifPaired(() => live.status && open());
  return button(labelled(name, label), () => (currentPanel() === name ? close() : show()), { value: name });
});
const cameraKey = toggle("camera", messages.camera);
const tools = el("div", { id: "tools", "data-offline": true }, button(labelled("turn", messages.turn), turn), cameraKey, toggle("distance", messages.distance));

document.body.append(
  withTeamMatch(scoreView(), ifPaired),
  noticesView(notices),
  el(
    "main",
    {},
    el("div", { id: "overview" }, stageView(true, pitch.svg, camera.image), tools, scorer.node, el("aside", {}, lights.node, guide.node, callsView(ifPaired(openReplay)))),
    panelView,
    bannerView,
    toastView,
  ),
  answerBarView(ifPaired(openReplay)),
  el("nav", {}, clockButton, tabs),
  flashView,
);

onChange(() => {
  const covered = Boolean(currentPanel());
  document.getElementById("overview").inert = covered;
  if (!covered) pitch.draw({ turn: prefs.turn ?? 0, distance: toggles.distance, guide: live.guide, subject: live.match?.open.find(({ waiting }) => waiting)?.id });
  document.body.classList.toggle("upright", prefs.turn % 2 === 1);
  document.body.classList.toggle("no-camera", Boolean(live.status?.no_camera));
  cameraKey.disabled = !table.referee && !live.status?.picture_shared;
  camera.show(toggles.camera && !cameraKey.disabled);
  lights.draw(toggles.distance);
  guide.draw(toggles.distance);
  for (const tab of tabs) {
    tab.setAttribute("aria-pressed", String(currentPanel() === tab.value));
    tab.disabled = live.lost && tab.value !== "alerts";
  }
  const setUp = tabs.find(({ value }) => value === "setUp");
  setUp.classList.toggle("flagged", table.referee && !live.status?.no_camera && Boolean(live.set_up?.advice.length || live.status?.warnings.length));
  if (!live.match) return;
  if (live.status?.no_camera) scorer.draw();
  const [name, label, type] = nextClockAction(live.match);
  fillIfChanged(clockButton, label, () => labelled(name, label));
  clockButton.disabled = !type || sendClockAction.busy || live.lost;
});

// Keys that were opened for one match must not decide the next. A clip that loops with no referee closes nothing.
let matchShown = null;
onChange(() => {
  if (matchShown?.taps.length && matchShown.id !== live.match.id && currentPanel() === "controls") close();
  matchShown = live.match;
});

// Keeps the screen on where it can. Plain http has no wake lock, and there `hiddenNotice` reports that the screen went off.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", () => document.hidden || stayAwake());
document.addEventListener("click", unlockAudio, { capture: true });
// On a button, wait for the click. Unlocking redraws the page, so the click could land on a different button.
document.addEventListener("touchend", ({ target }) => target.closest("button") || unlockAudio(), { capture: true });
window.addEventListener("hashchange", pairFromAddress);

stayAwake();
onCall(alertToCall);
alertToTrouble();
subscribe({ rate: 25 });
pairFromAddress();
