// The hall as it stands: every table and team match, as the desk last told them.

import { link } from "/pages/web/lib/link.js";
import { redraw } from "/pages/web/lib/live.js";

const SILENT_MS = 4000; // four of the desk's heartbeats
const TICK_MS = 250;
const HOT_C = 80; // a Pi slows itself down from here
const LOW_DISK_MB = 300;

export const hall = { tables: new Map(), ties: new Map(), desk: null, lost: false };
let deskAhead = 0; // of this page's own clock, in seconds

export const tables = () => [...hall.tables.values()].sort((one, other) => one.number - other.number);
export const running = (table) => table.online && Boolean(table.clock?.running) && !hall.lost;

export function playedS(table) {
  const { played_s, length_s } = table.clock;
  const since = running(table) ? Math.max(performance.now() / 1000 + deskAhead - table.at, 0) : 0;
  return Math.min(played_s + since, length_s ?? Infinity);
}

// What is wrong with a table, worst first, each as [name, whether it is grave].
export function ills({ online, health, catching_up, dropped }) {
  if (!online) return [["offline", true]];
  const { phase, troubles, device } = health;
  return [
    ["camera_lost", "interrupted", "no_pitch"].includes(phase) && [phase, true],
    troubles.includes("not_saved") && ["not_saved", true],
    device.under_voltage && ["under_voltage", true],
    device.temperature_c >= HOT_C && ["hot", false],
    (troubles.includes("disk_full") || (device.disk_free_mb ?? Infinity) < LOW_DISK_MB) && ["disk_full", false],
    troubles.includes("clock_unsure") && ["clock_unsure", false],
    troubles.includes("not_recording") && ["not_recording", false],
    device.shed?.length > 0 && ["shed", false],
    dropped.count > 0 && ["dropped", false],
    phase === "searching" && ["searching", false],
    catching_up && ["catching_up", false],
  ].filter(Boolean);
}

// Tables by round; within one, team matches and then the rest. Each is {name, ties: [{id, numbers}], singles, numbers}.
export function rounds() {
  const found = new Map();
  for (const { round, tie, number } of tables()) {
    if (!found.has(round)) found.set(round, { name: round, ties: [], singles: [], numbers: [] });
    const group = found.get(round);
    group.numbers.push(number);
    if (!hall.ties.has(tie)) group.singles.push(number);
    else if (group.ties.some(({ id }) => id === tie)) group.ties.find(({ id }) => id === tie).numbers.push(number);
    else group.ties.push({ id: tie, numbers: [number] });
  }
  return [...found.values()].sort((one, other) => (one.name === null) - (other.name === null));
}

export function followHall() {
  let afresh = true;
  link(() => ((afresh = true), "/api/v1/live"), {
    silentMs: SILENT_MS,
    onMessage(text) {
      const { now, gone, changed } = JSON.parse(text);
      if (afresh) for (const known of [hall.tables, hall.ties]) known.clear();
      [afresh, hall.lost, deskAhead] = [false, false, now - performance.now() / 1000];
      for (const [kind, id] of gone.map((topic) => topic.split("-"))) kind === "tie" ? hall.ties.delete(id) : hall.tables.delete(Number(id));
      for (const message of changed) {
        if (message.table) hall.tables.set(message.table.number, message.table);
        else if (message.tie) hall.ties.set(message.tie.id, message.tie);
        else hall.desk = message;
      }
      redraw();
    },
    onLost() {
      hall.lost = true;
      redraw();
    },
  });
  setInterval(redraw, TICK_MS);
}
