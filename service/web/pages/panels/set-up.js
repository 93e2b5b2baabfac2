// The Set-up panel. Its steps are the picture, the teams, the check on the painted spots, the device, sharing, and the desk.

import { deskStep } from "/pages/desk/join-step.js";
import { request, toast } from "../lib/actions.js";
import { tapId } from "../lib/api.js";
import { warningText } from "../lib/calibration-warnings.js";
import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill, fillIfChanged } from "../lib/dom.js";
import { live, pitchInView } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { decimal, messages, teamName, TEAMS } from "../lib/text.js";
import { cameraView } from "../views/camera.js";
import { pitchView } from "../views/pitch.js";
import { teamMark } from "../views/score.js";
import { cornersView } from "./corners.js";
import { deviceStep } from "./device.js";
import { namesForm } from "./names.js";
import { buttonRow, form, group, hint, open, submit } from "./panel.js";
import { shareStep } from "./share.js";

const CLAIM_MS = 6000;

const item = (state, text) => el("li", { class: state }, text);

function findings() {
  const { advice, table } = live.set_up;
  const { warnings, phase, dropped_frames } = live.status;
  const fit = table && pitchInView() && format(messages.linesFit, { mm: decimal(table.fit.place_sigma), height: Math.round(table.camera.position[2]) });
  return [
    fit ? ["good", fit] : ["bad", live.status.no_camera ? messages.noCamera : messages.phases[phase]],
    // A warning says more about a partial view than this advice does.
    ...advice.filter((name) => name !== "cut_off" || !table?.fit.partial).map((name) => ["bad", messages.advice[name] ?? name]),
    ...(fit && !advice.length ? [["good", messages.pictureIsGood]] : []),
    ...(dropped_frames ? [["", format(messages.droppedFrames, { count: dropped_frames })]] : []),
    ...warnings.map((text) => ["bad", warningText(text)]),
  ];
}

async function saveSetUp(values) {
  const done = await request("PATCH", "/set-up", values);
  if (done) toast(messages.saved);
  return done;
}

function pictureStep({ watch, atClose }) {
  const camera = cameraView();
  const [screen, tools, advice] = [el("div", { class: "screen" }, camera.image), buttonRow(), el("ul", { class: "findings", id: "advice" })];
  camera.show(true);
  atClose(() => camera.show(false));
  watch(() => fillIfChanged(advice, findings(), () => findings().map((each) => item(...each))));

  function showPicture() {
    fill(screen, camera.image);
    fill(tools, button(messages.dragCorners, showCorners), button(messages.findCorners, () => saveSetUp({ corners: null })));
  }
  function showCorners() {
    if (!live.set_up.size_px) return toast(messages.phases[live.status.phase], true);
    const [width, height] = live.set_up.size_px;
    const corners = cornersView(live.set_up, Math.min(screen.clientWidth, (screen.clientHeight * width) / height));
    const use = async () => (await saveSetUp({ corners: corners.text() })) && showPicture();
    screen.append(corners.svg);
    fill(tools, button(messages.useCorners, use, { class: "primary" }), button(messages.cancel, showPicture));
  }
  showPicture();

  const { pitch, camera_height } = live.set_up.given;
  const size = el("input", { value: pitch?.join(" x "), placeholder: "1200 x 800", autocomplete: "off" });
  const height = el("input", { value: camera_height, placeholder: "1450", inputmode: "decimal", autocomplete: "off" });
  const sizes = el("div", { class: "row" }, field(messages.pitchSize, size), field(messages.cameraHeight, height), submit(messages.save));
  const save = () => saveSetUp({ pitch: size.value, camera_height: height.value });
  return el("div", { class: "beside" }, el("div", { class: "player" }, screen, tools), el("div", {}, advice, form(save, sizes, hint(messages.sizesHint))));
}

function teamsStep({ watch }) {
  let chosen = null;
  const whose = buttonRow();
  const pitch = pitchView((id) => draw((chosen = id === "ball" ? null : id)));
  async function claim(team) {
    if (await request("POST", "/set-up/claim", { tap: tapId(), figure: chosen, team }, CLAIM_MS)) toast(messages.saved);
    draw((chosen = null));
  }
  function draw() {
    pitch.draw({ chosen, turn: prefs.turn ?? 0, bare: true });
    const option = (team) => button([teamMark(team), teamName(live.match.names, team)], () => claim(team), { disabled: chosen === null });
    fillIfChanged(whose, [chosen, live.match.names], () => TEAMS.map(option));
  }
  watch(draw);
  return el("div", { class: "beside" }, el("div", { class: "screen cloth" }, pitch.svg), el("div", {}, group(messages.whoseBase, hint(messages.tapABase), whose), group(messages.teamNames, namesForm())));
}

function checkStep({ watch }) {
  const pitch = pitchView();
  const results = el("ul", { class: "findings", id: "spots" });
  function lines({ spots, worst, good }) {
    const spot = ([name, found]) => item(found ? (found.good ? "done" : "bad") : "", `${messages.spots[name]}: ${found ? format(messages.offBy, { mm: decimal(found.error) }) : messages.notMeasured}`);
    return [
      Object.entries(spots).map(spot),
      Object.keys(spots).length === 1 && item("", messages.noPenaltySpots),
      live.set_up.advice.includes("moved") && item("bad", messages.advice.moved),
      worst !== null && item(good ? "good" : "bad", format(good ? messages.checkGood : messages.checkBad, { mm: decimal(worst) })),
    ];
  }
  watch(() => {
    pitch.draw({ bare: true, spots: live.set_up.check.spots }); // not turned, so that left and right are as the list has them
    fillIfChanged(results, [live.set_up.check, live.set_up.advice], () => lines(live.set_up.check));
  });
  const measuring = button(messages.measureSpot, () => request("POST", "/set-up/spot"), { class: "primary" });
  return el("div", { class: "beside" }, el("div", { class: "screen cloth" }, pitch.svg), group(null, el("p", {}, messages.checkHint), measuring, results));
}

const STEPS = { picture: pictureStep, teams: teamsStep, check: checkStep, device: deviceStep, share: shareStep, desk: deskStep };

const CAMERA_STEPS = ["teams", "check"];

export function openSetUp(step = "picture") {
  const offered = Object.entries(messages.steps).filter(([name]) => !live.status.no_camera || !CAMERA_STEPS.includes(name));
  if (live.set_up) open("setUp", messages.setUp, STEPS[step], { steps: choice(messages.setUp, Object.fromEntries(offered), step, openSetUp) });
}
