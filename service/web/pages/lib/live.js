// The table's live state, kept up to date over a WebSocket or by polling: the newest message of each type, and every call once.

import { fetchOk } from "./polling.js";
import { openSocket } from "./socket.js";

const TIMEOUT_MS = 2500; // five of the table's heartbeats
const POLL_RATE = 10; // positions a second at most, since a request costs the table more than a message
const LATE_S = 3;
const [TARGET_LEVEL, MAX_GAIN] = [235, 1.8];
const PHASES_WITH_PICTURE = ["playing", "still", "ended"];

export const live = { match: null, calls: [], callsEdition: 0, pitch: null, position: null, guide: null, set_up: null, status: null, lost: false };

const views = new Set();
const listeners = [];
let [redrawPending, statusAt, matchId, lastCall] = [false, 0, "", 0];

// Draws once for each screen refresh, however many messages come.
export function redraw() {
  if (redrawPending) return;
  redrawPending = true;
  requestAnimationFrame(() => {
    redrawPending = false;
    for (const draw of views) draw();
  });
}

export function onChange(draw) {
  views.add(draw);
  redraw();
  return () => views.delete(draw);
}

// Adds a listener for calls made since the page was opened. Its second argument is true if the call arrived late.
export const onCall = (listener) => listeners.push(listener);

export const pitchInView = () => !live.lost && PHASES_WITH_PICTURE.includes(live.status?.phase) && Boolean(live.position && live.pitch);

export function clock() {
  const { played_s, running, countdown } = live.status.clock;
  const since = Math.min(performance.now() - statusAt, TIMEOUT_MS) / 1000;
  return {
    playedS: Math.min(played_s + (running ? since : 0), live.match.length_s ?? Infinity),
    countdown: countdown && { of: countdown.of, leftS: Math.max(countdown.left_s - since, 0) },
  };
}

// A call may come again: by both the socket and a poll, or in a new edition of the list, as after a change of name.
function receiveCalls({ match, afresh, edition, last, calls, t }) {
  const [justOpened, known] = [!matchId, match === matchId ? lastCall : 0];
  if (afresh) live.calls = [];
  [matchId, lastCall, live.callsEdition] = [match, afresh ? last : Math.max(last, known), edition];
  for (const call of calls.filter(({ kind }) => kind !== "touch")) {
    const isNew = call.number > known;
    if (call.kind !== "possession" && (isNew || afresh)) live.calls.push(call);
    if (isNew && !justOpened) for (const listener of listeners) listener(call, t - call.decided > LATE_S);
  }
}

// A camera sees colours far dimmer than a screen shows them, and a dark green would be lost on the cloth.
function brighten(rgb) {
  const gain = Math.min(Math.max(TARGET_LEVEL / Math.max(...rgb), 1), MAX_GAIN);
  return rgb.map((level) => Math.round(level * gain));
}

function setTeamColours(colours) {
  for (const [team, measured] of Object.entries(colours)) {
    const rgb = measured && brighten(measured);
    const light = !rgb || 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2] > 170;
    document.documentElement.style.setProperty(`--${team}`, rgb ? `rgb(${rgb})` : "");
    document.documentElement.style.setProperty(`--${team}-edge`, light ? "#000" : "#fff");
  }
}

function receive(message) {
  if (message.type === "calls") receiveCalls(message);
  else live[message.type] = message;
  if (message.type === "status") {
    [live.lost, statusAt] = [false, performance.now()];
    setTeamColours(message.colours);
  }
  redraw();
}

export function subscribe(options) {
  let cursor = ""; // names what the polls have brought, so that the next brings only changes
  const path = (more) => `/api/v1/live?${new URLSearchParams({ ...options, match: matchId, after: lastCall, edition: live.callsEdition, ...more })}`;
  openSocket(path, {
    timeoutMs: TIMEOUT_MS,
    poll: async (signal) => [await (await fetchOk(path({ cursor, rate: Math.min(options.rate ?? POLL_RATE / 2, POLL_RATE) }), signal)).json()],
    pollMs: 0, // the table holds each answer until it has news
    onMessage(data) {
      const polled = typeof data !== "string";
      cursor = polled ? data.cursor : "";
      for (const message of polled ? data.messages : [JSON.parse(data)]) receive(message);
    },
    onLost() {
      [live.lost, cursor] = [true, ""];
      redraw();
    },
  });
  setInterval(() => (live.status?.clock.running || live.status?.clock.countdown) && redraw(), 200);
}
