// The live page: holds the newest message of each type, and draws once for each screen refresh.

import { callsView } from "./calls.js";
import { cameraView } from "./camera.js";
import { setText, showCards } from "./cards.js";
import { link } from "./link.js";
import { pitchView } from "./pitch.js";

const SILENT_MS = 2500; // three of the server's heartbeats
const PHASES = { searching: "Starting", playing: "Live", still: "Photo", ended: "Ended", interrupted: "No picture" };

const byId = (id) => document.getElementById(id);
const latest = { pitch: null, position: null, status: null };
let lost = false;
let chosenId = null;
let drawing = false;

const showCalls = callsView(byId("calls"), byId("call"));
const drawPitch = pitchView(byId("pitch"), (id) => {
  chosenId = id;
  redraw();
});

function redraw() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    const { pitch, position, status } = latest;
    showFreshness(status);
    if (status) showStatus(status);
    if (!pitch || !position) return;
    drawPitch(pitch, position, chosenId);
    showCards(position, chosenId);
    showEnds(position);
  });
}

function showFreshness(status) {
  const phase = status?.phase ?? "searching";
  const banner = lost
    ? "Not connected. What you see is stale. Reconnecting…"
    : phase === "interrupted"
      ? "The picture has stopped. What you see is stale. Waiting for it…"
      : "";
  setText(byId("banner"), banner);
  byId("banner").hidden = !banner;
  byId("notice").hidden = lost || phase !== "searching";
  document.body.classList.toggle("stale", Boolean(banner) || phase === "searching");
  const time = ["playing", "ended"].includes(phase) ? ` ${status.t.toFixed(1)} s` : "";
  setText(byId("phase"), lost ? "Not connected" : PHASES[phase] + time);
}

function showStatus({ source, synthetic, colours, warnings, dropped_frames: dropped }) {
  byId("dropped").hidden = !dropped;
  setText(byId("dropped"), `${dropped} frame${dropped === 1 ? "" : "s"} dropped`);
  byId("synthetic").hidden = !synthetic;
  setText(byId("source"), synthetic ? "Ray-traced, not a real table" : source);
  for (const [team, rgb] of Object.entries(colours)) {
    if (!rgb) continue;
    const light = 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2] > 128;
    document.documentElement.style.setProperty(`--${team}`, `rgb(${rgb})`);
    document.documentElement.style.setProperty(`--${team}-edge`, light ? "#000" : "#fff");
  }
  const list = byId("warnings");
  if (list.textContent === warnings.join("")) return;
  list.replaceChildren(...warnings.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
}

function showEnds({ home_end, ends_from }) {
  const guess = ends_from === "guessed" ? " (a guess)" : "";
  setText(byId("home-end"), `Home defends ${home_end}${guess}`);
}

cameraView(byId("camera"), byId("show-camera"));
link("/api/v1/live", {
  silentMs: SILENT_MS,
  onMessage(text) {
    const message = JSON.parse(text);
    if (message.type === "calls") return showCalls(message);
    latest[message.type] = message;
    if (message.type === "status") lost = false;
    redraw();
  },
  onLost() {
    lost = true;
    redraw();
  },
});
