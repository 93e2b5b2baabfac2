// Set-up's step for the machine above the table: how it is coping, and its recordings.

import { format } from "../lib/catalogue.js";
import { button, el, fill, refill } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { request } from "../lib/taps.js";
import { dateText, decimal, say, teamName } from "../lib/words.js";
import { group, hint } from "./panel.js";

const SLOW_FPS = 24;
const LOW_DISK_MB = 1500;
const SURE_MS = 4000;

const size = (mb) => (mb < 1000 ? `${decimal(mb, 0)} MB` : `${decimal(mb / 1000)} GB`);

function readings({ health, troubles }) {
  const { fps, delay_ms, dropped_frames, unfilmed_frames, temperature_c, under_voltage, under_voltage_seen, disk_free_mb } = health;
  const power = under_voltage ? "low" : under_voltage_seen ? "wasLow" : "good";
  return [
    ["fps", fps !== null && format(say.device.perSecond, { count: decimal(fps, 0) }), fps < SLOW_FPS],
    ["delay", delay_ms !== null && `${delay_ms} ms`, health.shed_for === "load"],
    ["dropped", String(dropped_frames), health.shed.includes("frames")],
    ["unfilmed", String(unfilmed_frames), false],
    ["temperature", temperature_c !== null && `${temperature_c} °C`, troubles.includes("hot")],
    ["power", under_voltage !== null && say.device.supply[power], power !== "good"],
    ["disk", disk_free_mb !== null && size(disk_free_mb), disk_free_mb < LOW_DISK_MB],
  ];
}

function gauge([name, value, bad]) {
  const state = !value ? "unknown" : bad ? "bad" : "";
  return el("div", { class: state, "data-gauge": name }, el("dt", {}, say.device.gauges[name]), el("dd", {}, value || say.device.notKnown));
}

function shedding({ shed, shed_for }) {
  if (!shed.length) return el("li", { class: "good" }, say.device.shedsNothing);
  return [...shed.map((each) => say.device.shed[each]), say.device.remedies[shed_for]].map((text) => el("li", { class: "bad" }, text));
}

function deleteButton(name, then) {
  const key = button(say.device.delete, async () => {
    if (key.classList.contains("primary")) return (await request("DELETE", `/recordings/${name}`)) && then();
    fill(key, say.device.deleteForGood).classList.add("primary");
    setTimeout(() => fill(key, say.device.delete).classList.remove("primary"), SURE_MS);
  });
  return key;
}

async function listRecordings(list) {
  const [recordings, sheets] = await Promise.all([request("GET", "/recordings"), request("GET", "/matches")]);
  function row({ name, match, size_mb }) {
    const sheet = sheets?.find(({ id }) => id === match);
    const title = sheet ? `${teamName(sheet, "home")} – ${teamName(sheet, "away")}` : name;
    const words = el("span", {}, el("strong", {}, title), el("small", {}, [sheet && dateText(sheet.date), size(size_mb)].filter(Boolean).join(" · ")));
    const link = el("a", { class: "button", href: `/api/v1/recordings/${name}`, download: true }, say.download);
    return el("li", {}, words, link, deleteButton(name, () => listRecordings(list)));
  }
  fill(list, recordings?.length ? recordings.map(row) : el("li", {}, hint(say.device.noRecordings)));
}

export function device({ watch }) {
  const [gauges, shed, state] = [el("dl", { class: "gauges" }), el("ul", { class: "findings", id: "shed" }), hint("")];
  const list = el("ol", { class: "rows", id: "recordings" });
  watch(() => {
    const { health } = live.status;
    refill(gauges, readings(live.status), () => readings(live.status).map(gauge));
    refill(shed, [health.shed, health.shed_for], () => shedding(health));
    refill(state, health.recording, () => health.recording && say.device.recordingNow);
  });
  listRecordings(list);
  return [group(null, gauges, shed), group(say.device.recordings, state, list)];
}
