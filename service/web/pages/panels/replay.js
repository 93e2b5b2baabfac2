// The Replay panel: plays a clip in slow motion or frame by frame, and saves a report of a wrong call.

import { debounced, decide, errorText, request } from "../lib/actions.js";
import { Declined, fetchApi } from "../lib/api.js";
import { format } from "../lib/catalogue.js";
import { button, choice, el, field, fill, fillIfChanged, icon, labelled, setText } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { clockText, decimal, language, messages } from "../lib/text.js";
import { buttonRow, form, hint, open, submit } from "./panel.js";

const FETCH_MS = 20_000;
const SPEEDS = { 1: "1×", 0.5: "½×", 0.25: "¼×", 0.125: "⅛×" };
const LEAD_S = 1.5; // a call's replay starts this long before it
const STALE_S = 5;
const AT_A_LINE = ["goal", "no_goal", "out"];
const CROP_FRAMES = 4; // a ball at rest has a crop this often

function player(replay, caution, atClose) {
  const { times, crops, moment } = replay;
  const bytes = Uint8Array.from(atob(replay.video), (letter) => letter.charCodeAt(0));
  const video = el("video", { playsinline: true, src: URL.createObjectURL(new Blob([bytes], { type: "video/mp4" })) });
  Object.assign(video, { muted: true, defaultPlaybackRate: 0.25, playbackRate: 0.25 });
  const crop = el("img", { class: "crop none", alt: messages.ballAtFullSize });
  const reading = el("output");
  const slider = el("input", { type: "range", min: 0, max: times.length - 1, "aria-label": messages.frame, oninput: () => seek(slider.valueAsNumber) });
  const playing = button("", () => (video.paused ? video.play().catch(() => {}) : video.pause()), { "aria-label": messages.playOrPause });
  const frameAt = (t) => Math.max(times.findLastIndex((each) => each <= t + 1e-4), 0);
  let [shown, drawing] = [-1, 0];

  // Seeks to the middle of the frame's time, since a seek to its very start may show the frame before.
  function seek(frame) {
    const n = Math.min(Math.max(frame, 0), times.length - 1);
    video.pause();
    video.currentTime = (times[n] + (times[n + 1] ?? times[n] + 0.004)) / 2;
  }

  function draw() {
    drawing = requestAnimationFrame(draw);
    fillIfChanged(playing, video.paused, () => icon(video.paused ? "play" : "stop"));
    const n = frameAt(video.currentTime);
    if (n === shown) return;
    slider.value = shown = n;
    const jpeg = crops.slice(Math.max(n + 1 - CROP_FRAMES, 0), n + 1).findLast(Boolean);
    crop.classList.toggle("none", !jpeg);
    if (jpeg) crop.src = `data:image/jpeg;base64,${jpeg}`;
    const since = times[n] - (moment ?? times.at(-1));
    setText(reading, `${since < -0.005 ? "−" : "+"}${decimal(Math.abs(since), 2)} s · ${n + 1}/${times.length}`);
  }

  function begin() {
    if (moment !== null) video.currentTime = Math.max(moment - LEAD_S, 0);
    else video.playbackRate = 1;
    video.play().catch(() => {}); // if autoplay is blocked, the play button still works
  }

  video.addEventListener("loadedmetadata", begin, { once: true });
  video.addEventListener("error", () => video.replaceWith(hint(messages.cannotPlay)));
  draw();
  atClose(() => {
    cancelAnimationFrame(drawing);
    video.pause();
    URL.revokeObjectURL(video.src);
  });
  const step = (by, name, label) => button(icon(name), () => seek(frameAt(video.currentTime) + by), { "aria-label": label, "data-repeats": true });
  return [
    el("div", { class: "screen" }, video, reading, caution && el("p", { class: "caution" }, caution)),
    crop,
    slider,
    el(
      "div",
      { class: "transport", "data-offline": true },
      el("div", { class: "choice" }, step(-1, "earlier", messages.frameBack), playing, step(1, "later", messages.frameOn)),
      choice(messages.speed, SPEEDS, moment === null ? 1 : 0.25, (speed) => (video.playbackRate = Number(speed))),
      // The first frame in which it has happened.
      moment !== null && button(messages.theMoment, () => seek(times.filter((t) => t < moment).length)),
    ),
  ];
}

function wrongForm(match, call) {
  let answer = null;
  const path = `/matches/${match}/calls/${call.number}/wrong`;
  const [note, saving, result] = [el("input", { maxlength: 2000 }), submit(messages.saveBundle), el("div", { class: "row" })];
  const options = { nothing: messages.nothingHappened, other_team: messages.otherTeam, ...messages.callKinds };
  delete options.time;
  saving.disabled = true;
  async function save() {
    if (!(await request("PUT", path, { answer, note: note.value }, FETCH_MS))) return;
    fill(result, hint(messages.bundleSaved), el("a", { class: "button", href: `/api/v1${path}`, download: true }, messages.download));
  }
  const answers = choice(messages.rightAnswer, options, null, (value) => ([answer, saving.disabled] = [value, false]));
  answers.className = "keys";
  return form(save, el("h2", {}, `“${call.words[language]}” ${messages.rightAnswer}`), answers, el("div", { class: "row" }, field(messages.note, note), saving), result);
}

// Returns a warning if the replay could mislead: it is old, or it shows a ball near a line from an angle.
function caution(replay, call) {
  const ageS = live.status.t - replay.start - replay.times.at(-1);
  if (!call) return ageS > STALE_S && format(messages.footageIsOld, { time: clockText(ageS) });
  return AT_A_LINE.includes(call.kind) && messages.parallaxCaution;
}

// Opens the replay of a call or, with no call, of the last ten seconds.
export function openReplay(call = null, match = live.match.id, back = null) {
  function build({ watch, atClose }) {
    const answers = buttonRow();
    const body = el("div", { class: "replay" }, hint(messages.loading), answers);
    const openWrong = () => open("wrong", messages.wrongCall, () => wrongForm(match, call), { back: () => openReplay(call, match, back) });
    const wrong = call && button(messages.wrongCall, openWrong, { disabled: true }); // there is nothing to save without a clip
    fetchApi("GET", call ? `/matches/${match}/calls/${call.number}/replay` : "/replay", null, FETCH_MS).then(
      (replay) => {
        if (body.isConnected) fill(body, player(replay, caution(replay, call), atClose), answers);
        if (wrong) wrong.disabled = false;
      },
      (error) => fill(body, hint(error instanceof Declined ? errorText(error) : messages.cannotPlay), answers),
    );
    const answer = debounced((type) => decide({ type, call: call.id }));
    watch(() => {
      const offered = (match === live.match.id && live.match.open.find(({ id }) => id === call?.id)?.answers) || [];
      const bar = document.getElementById("answers");
      const inTheBar = bar.dataset.call === call?.id && bar.offsetHeight > 0;
      fillIfChanged(answers, [offered, inTheBar], () => [!inTheBar && offered.map((type) => button(labelled(type, messages.decisions[type]), () => answer(type))), wrong]);
    });
    return body;
  }
  open("replay", call ? call.words[language] : messages.lastTenSeconds, build, { back });
}
