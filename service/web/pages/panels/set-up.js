// Set-up, in steps: the picture, the teams, the check on the painted spots, the machine, other devices, and the desk.

import { deskStep } from "/pages/desk/joining.js";
import { tapId } from "../lib/api.js";
import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill, refill } from "../lib/dom.js";
import { live, sighted } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { remarkWords } from "../lib/remarks.js";
import { request, toast } from "../lib/taps.js";
import { decimal, say, teamName, TEAMS, today } from "../lib/words.js";
import { cameraView } from "../views/camera.js";
import { pitchView } from "../views/pitch.js";
import { mark } from "../views/score.js";
import { cornersView } from "./corners.js";
import { device } from "./device.js";
import { form, group, hint, keys, open, submit } from "./panel.js";
import { share } from "./share.js";

const CLAIM_MS = 6000;

const item = (state, text) => el("li", { class: state }, text);

function findings() {
  const { advice, table } = live.set_up;
  const { warnings, phase, dropped_frames } = live.status;
  const fit = table && sighted() && format(say.linesFit, { mm: decimal(table.fit.place_sigma), height: Math.round(table.camera.position[2]) });
  return [
    fit ? ["good", fit] : ["bad", say.phases[phase]],
    // A warning says more about a partial view than this advice does.
    ...advice.filter((word) => word !== "cut_off" || !table?.fit.partial).map((word) => ["bad", say.advice[word] ?? word]),
    ...(fit && !advice.length ? [["good", say.pictureIsGood]] : []),
    ...(dropped_frames ? [["", format(say.droppedFrames, { count: dropped_frames })]] : []),
    ...warnings.map((text) => ["bad", remarkWords(text)]),
  ];
}

async function measure(values) {
  const done = await request("PATCH", "/set-up", values);
  if (done) toast(say.saved);
  return done;
}

function picture({ watch, atClose }) {
  const camera = cameraView();
  const [screen, tools, advice] = [el("div", { class: "screen" }, camera.image), keys(), el("ul", { class: "findings", id: "advice" })];
  camera.show(true);
  atClose(() => camera.show(false));
  watch(() => refill(advice, findings(), () => findings().map((each) => item(...each))));

  function rest() {
    fill(screen, camera.image);
    fill(tools, button(say.dragCorners, drag), button(say.findCorners, () => measure({ corners: null })));
  }
  function drag() {
    if (!live.set_up.size_px) return toast(say.phases[live.status.phase], true);
    const [width, height] = live.set_up.size_px;
    const corners = cornersView(live.set_up, Math.min(screen.clientWidth, (screen.clientHeight * width) / height));
    const use = async () => (await measure({ corners: corners.text() })) && rest();
    screen.append(corners.svg);
    fill(tools, button(say.useCorners, use, { class: "primary" }), button(say.cancel, rest));
  }
  rest();

  const { pitch, camera_height } = live.set_up.given;
  const size = el("input", { value: pitch?.join(" x "), placeholder: "1200 x 800", autocomplete: "off" });
  const height = el("input", { value: camera_height, placeholder: "1450", inputmode: "decimal", autocomplete: "off" });
  const sizes = el("div", { class: "row" }, field(say.pitchSize, size), field(say.cameraHeight, height), submit(say.save));
  const save = () => measure({ pitch: size.value, camera_height: height.value });
  return el("div", { class: "beside" }, el("div", { class: "player" }, screen, tools), el("div", {}, advice, form(save, sizes, hint(say.sizesHint))));
}

export const nameInputs = (names) =>
  TEAMS.map((team) => el("input", { value: names[team], placeholder: say.teams[team], maxlength: 60, autocomplete: "off" }));
export const nameFields = (inputs) => TEAMS.map((team, n) => field([mark(team), say.teams[team]], inputs[n]));

function teams({ watch }) {
  let chosen = null;
  const [inputs, whose] = [nameInputs(live.match.names), keys()];
  const pitch = pitchView((id) => draw((chosen = id === "ball" ? null : id)));
  async function claim(team) {
    if (await request("POST", "/set-up/claim", { tap: tapId(), figure: chosen, team }, CLAIM_MS)) toast(say.saved);
    draw((chosen = null));
  }
  function draw() {
    pitch.draw({ chosen, turn: prefs.turn ?? 0, bare: true });
    const option = (team) => button([mark(team), teamName(live.match.names, team)], () => claim(team), { disabled: chosen === null });
    refill(whose, [chosen, live.match.names], () => TEAMS.map(option));
  }
  watch(draw);
  const rename = async () => (await request("PUT", `/matches/${live.match.id}/names`, { home: inputs[0].value, away: inputs[1].value, date: today() })) && toast(say.saved);
  const naming = form(rename, el("div", { class: "row" }, nameFields(inputs), submit(say.save)));
  return el("div", { class: "beside" }, el("div", { class: "screen cloth" }, pitch.svg), el("div", {}, group(say.whoseBase, hint(say.tapABase), whose), group(say.teamNames, naming)));
}

function check({ watch }) {
  const pitch = pitchView();
  const results = el("ul", { class: "findings", id: "spots" });
  function lines({ spots, worst, good }) {
    const spot = ([name, found]) => item(found ? (found.good ? "done" : "bad") : "", `${say.spots[name]}: ${found ? format(say.offBy, { mm: decimal(found.error) }) : say.notMeasured}`);
    return [
      Object.entries(spots).map(spot),
      Object.keys(spots).length === 1 && item("", say.noPenaltySpots),
      live.set_up.advice.includes("moved") && item("bad", say.advice.moved),
      worst !== null && item(good ? "good" : "bad", format(good ? say.checkGood : say.checkBad, { mm: decimal(worst) })),
    ];
  }
  watch(() => {
    pitch.draw({ bare: true, spots: live.set_up.check.spots }); // not turned, so that left and right are as the list has them
    refill(results, [live.set_up.check, live.set_up.advice], () => lines(live.set_up.check));
  });
  const measuring = button(say.measureSpot, () => request("POST", "/set-up/spot"), { class: "primary" });
  return el("div", { class: "beside" }, el("div", { class: "screen cloth" }, pitch.svg), group(null, el("p", {}, say.checkHint), measuring, results));
}

const STEPS = { picture, teams, check, device, share, desk: deskStep };

export function openSetUp(step = "picture") {
  if (live.set_up) open("setUp", say.setUp, STEPS[step], { steps: choice(say.setUp, say.steps, step, openSetUp) });
}
