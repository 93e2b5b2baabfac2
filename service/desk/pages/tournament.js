// The tournament's live state, kept up to date over a WebSocket: every table and team match, and the competition.

import { redraw } from "/pages/web/lib/live.js";
import { fetchOk } from "/pages/web/lib/polling.js";
import { openSocket } from "/pages/web/lib/socket.js";

const TIMEOUT_MS = 4000; // four of the desk's heartbeats
const TICK_MS = 250;
const HOT_C = 80; // a Pi slows itself down from here
const LOW_DISK_MB = 300;

// `edition` counts the changes of `competition`, which is too large to compare at every redraw.
export const tournament = { tables: new Map(), ties: new Map(), desk: null, competition: null, edition: 0, lost: false };
let clockOffsetS = 0; // the desk's clock minus this page's

export const tables = () => [...tournament.tables.values()].sort((one, other) => one.number - other.number);
export const running = (table) => table.online && Boolean(table.clock?.running) && !tournament.lost;

export function playedS(table) {
  const { played_s, length_s } = table.clock;
  const since = running(table) ? Math.max(performance.now() / 1000 + clockOffsetS - table.at, 0) : 0;
  return Math.min(played_s + since, length_s ?? Infinity);
}

// Returns a table's problems, worst first, each as [name, whether it is grave].
export function problems({ link, online, health, catching_up, dropped }) {
  if (link !== "joined") return [];
  if (!online) return [["offline", true]];
  const { phase, no_camera, troubles, device } = health;
  return [
    ["camera_lost", "interrupted", "no_pitch"].includes(phase) && !no_camera && [phase, true],
    troubles.includes("not_saved") && ["not_saved", true],
    device.under_voltage && ["under_voltage", true],
    device.temperature_c >= HOT_C && ["hot", false],
    (troubles.includes("disk_full") || (device.disk_free_mb ?? Infinity) < LOW_DISK_MB) && ["disk_full", false],
    troubles.includes("clock_unsure") && ["clock_unsure", false],
    troubles.includes("not_recording") && ["not_recording", false],
    device.shed?.length > 0 && ["shed", false],
    dropped.count > 0 && ["dropped", false],
    (no_camera || phase === "searching") && [no_camera ? "no_camera" : "searching", false],
    catching_up && ["catching_up", false],
  ].filter(Boolean);
}

// Groups the tables by round. Each round is {name, ties: [{id, numbers}], singles, numbers}.
export function rounds(shown = tables()) {
  const found = new Map();
  for (const { round, tie, number } of shown) {
    if (!found.has(round)) found.set(round, { name: round, ties: [], singles: [], numbers: [] });
    const group = found.get(round);
    group.numbers.push(number);
    if (!tournament.ties.has(tie)) group.singles.push(number);
    else if (group.ties.some(({ id }) => id === tie)) group.ties.find(({ id }) => id === tie).numbers.push(number);
    else group.ties.push({ id: tie, numbers: [number] });
  }
  return [...found.values()].sort((one, other) => (one.name === null) - (other.name === null));
}

function setCompetition(competition) {
  if (JSON.stringify(competition) !== JSON.stringify(tournament.competition)) Object.assign(tournament, { competition, edition: tournament.edition + 1 });
}

export function subscribeToDesk() {
  openSocket(() => "/api/v1/live", {
    timeoutMs: TIMEOUT_MS,
    poll: async (signal) => [await (await fetchOk("/api/v1/state", signal)).text()],
    onMessage(text) {
      const { now, whole, gone, changed } = JSON.parse(text);
      if (whole) for (const known of [tournament.tables, tournament.ties]) known.clear();
      [tournament.lost, clockOffsetS] = [false, now - performance.now() / 1000];
      for (const [kind, id] of gone.map((topic) => topic.split("-"))) kind === "tie" ? tournament.ties.delete(id) : tournament.tables.delete(Number(id));
      if (gone.includes("competition") || (whole && !changed.some((message) => message.competition))) setCompetition(null);
      for (const message of changed) {
        if (message.table) tournament.tables.set(message.table.number, message.table);
        else if (message.tie) tournament.ties.set(message.tie.id, message.tie);
        else if (message.competition) setCompetition(message.competition);
        else tournament.desk = message;
      }
      redraw();
    },
    onLost() {
      tournament.lost = true;
      redraw();
    },
  });
  setInterval(redraw, TICK_MS);
}
