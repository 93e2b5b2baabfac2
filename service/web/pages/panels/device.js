// The Device step of Set-up: the health of the table's computer, and its recordings.

import { request } from "../lib/actions.js";
import { format } from "../lib/catalogue.js";
import { button, el, fill, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { dateText, decimal, messages, teamName } from "../lib/text.js";
import { group, hint } from "./panel.js";

const SLOW_FPS = 24;
const LOW_DISK_MB = 1500;
const CONFIRM_MS = 4000;

const size = (mb) => (mb < 1000 ? `${decimal(mb, 0)} MB` : `${decimal(mb / 1000)} GB`);

function readings({ health, troubles }) {
  const { fps, delay_ms, dropped_frames, unfilmed_frames, temperature_c, under_voltage, under_voltage_seen, disk_free_mb } = health;
  const power = under_voltage ? "low" : under_voltage_seen ? "wasLow" : "good";
  return [
    ["fps", fps !== null && format(messages.device.perSecond, { count: decimal(fps, 0) }), fps < SLOW_FPS],
    ["delay", delay_ms !== null && `${delay_ms} ms`, health.shed_for === "load"],
    ["dropped", String(dropped_frames), health.shed.includes("frames")],
    ["unfilmed", String(unfilmed_frames), false],
    ["temperature", temperature_c !== null && `${temperature_c} °C`, troubles.includes("hot")],
    ["power", under_voltage !== null && messages.device.supply[power], power !== "good"],
    ["disk", disk_free_mb !== null && size(disk_free_mb), disk_free_mb < LOW_DISK_MB],
  ];
}

function gauge([name, value, bad]) {
  const state = !value ? "unknown" : bad ? "bad" : "";
  return el("div", { class: state, "data-gauge": name }, el("dt", {}, messages.device.gauges[name]), el("dd", {}, value || messages.device.notKnown));
}

function shedding({ shed, shed_for }) {
  if (!shed.length) return el("li", { class: "good" }, messages.device.shedsNothing);
  return [...shed.map((each) => messages.device.shed[each]), messages.device.remedies[shed_for]].map((text) => el("li", { class: "bad" }, text));
}

function deleteButton(name, then) {
  const node = button(messages.device.delete, async () => {
    if (node.classList.contains("primary")) return (await request("DELETE", `/recordings/${name}`)) && then();
    fill(node, messages.device.deleteForGood).classList.add("primary");
    setTimeout(() => fill(node, messages.device.delete).classList.remove("primary"), CONFIRM_MS);
  });
  return node;
}

async function listRecordings(list) {
  const [recordings, sheets] = await Promise.all([request("GET", "/recordings"), request("GET", "/matches")]);
  function row({ name, match, size_mb }) {
    const sheet = sheets?.find(({ id }) => id === match);
    const title = sheet ? `${teamName(sheet, "home")} – ${teamName(sheet, "away")}` : name;
    const label = el("span", {}, el("strong", {}, title), el("small", {}, [sheet && dateText(sheet.date), size(size_mb)].filter(Boolean).join(" · ")));
    const link = el("a", { class: "button", href: `/api/v1/recordings/${name}`, download: true }, messages.download);
    return el("li", {}, label, link, deleteButton(name, () => listRecordings(list)));
  }
  fill(list, recordings?.length ? recordings.map(row) : el("li", {}, hint(messages.device.noRecordings)));
}

export function deviceStep({ watch }) {
  const [gauges, shed, state] = [el("dl", { class: "gauges" }), el("ul", { class: "findings", id: "shed" }), hint("")];
  const list = el("ol", { class: "rows", id: "recordings" });
  watch(() => {
    const { health } = live.status;
    fillIfChanged(gauges, readings(live.status), () => readings(live.status).map(gauge));
    fillIfChanged(shed, [health.shed, health.shed_for], () => shedding(health));
    fillIfChanged(state, health.recording, () => health.recording && messages.device.recordingNow);
  });
  listRecordings(list);
  const settings = el("a", { class: "button", href: "/device" }, messages.device.settings);
  return [group(null, settings, gauges, shed), group(messages.device.recordings, state, list)];
}
