// The table as it stands: the newest message of each type, and every call once.

import { link } from "./link.js";

const SILENT_MS = 2500; // five of the table's heartbeats
const LATE_S = 3;
const [BRIGHT, MOST_GAIN] = [235, 1.8];
const SIGHTED = ["playing", "still", "ended"];

export const live = { match: null, calls: [], pitch: null, position: null, guide: null, set_up: null, status: null, lost: false };

const views = new Set();
const listeners = [];
let [drawing, statusAt, following, last] = [false, 0, "", 0];

// Draws once for each screen refresh, however many messages come.
export function redraw() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    for (const draw of views) draw();
  });
}

export function onChange(draw) {
  views.add(draw);
  redraw();
  return () => views.delete(draw);
}

// For calls made since the page was opened. `late` is for one that was missed, and has only now come.
export const onCall = (listener) => listeners.push(listener);

export const sighted = () => !live.lost && SIGHTED.includes(live.status?.phase) && Boolean(live.position && live.pitch);

export function clock() {
  const { played_s, running, countdown } = live.status.clock;
  const since = Math.min(performance.now() - statusAt, SILENT_MS) / 1000;
  return {
    playedS: Math.min(played_s + (running ? since : 0), live.match.length_s ?? Infinity),
    countdown: countdown && { of: countdown.of, leftS: Math.max(countdown.left_s - since, 0) },
  };
}

function takeCalls(message) {
  const justOpened = !following;
  if (message.afresh) live.calls = [];
  [following, last] = [message.match, message.last];
  for (const call of message.calls.filter(({ kind }) => kind !== "touch")) {
    if (call.kind !== "possession") live.calls.push(call);
    if (!justOpened) for (const listener of listeners) listener(call, message.t - call.decided > LATE_S);
  }
}

// A camera sees colours far dimmer than a screen shows them, and a dark green would be lost on the cloth.
function lifted(rgb) {
  const gain = Math.min(Math.max(BRIGHT / Math.max(...rgb), 1), MOST_GAIN);
  return rgb.map((level) => Math.round(level * gain));
}

function paintTeams(colours) {
  for (const [team, measured] of Object.entries(colours)) {
    const rgb = measured && lifted(measured);
    const light = !rgb || 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2] > 170;
    document.documentElement.style.setProperty(`--${team}`, rgb ? `rgb(${rgb})` : "");
    document.documentElement.style.setProperty(`--${team}-edge`, light ? "#000" : "#fff");
  }
}

export function follow(options) {
  link(() => `/api/v1/live?${new URLSearchParams({ ...options, match: following, after: last })}`, {
    silentMs: SILENT_MS,
    onMessage(text) {
      const message = JSON.parse(text);
      if (message.type === "calls") takeCalls(message);
      else live[message.type] = message;
      if (message.type === "status") {
        [live.lost, statusAt] = [false, performance.now()];
        paintTeams(message.colours);
      }
      redraw();
    },
    onLost() {
      live.lost = true;
      redraw();
    },
  });
  setInterval(() => (live.status?.clock.running || live.status?.clock.countdown) && redraw(), 200);
}
