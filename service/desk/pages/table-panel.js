// The panel for one table: its health, its waiting calls, and the actions on it.

import { request, toast } from "/pages/web/lib/actions.js";
import { warningText } from "/pages/web/lib/calibration-warnings.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el, fillIfChanged } from "/pages/web/lib/dom.js";
import { decimal, language, messages } from "/pages/web/lib/text.js";
import { buttonRow, close, group, hint, open } from "/pages/web/panels/panel.js";
import { openResult } from "./result-panel.js";
import { asReferee, isOrganiser } from "./sign-in.js";
import { deskMessages } from "./tie.js";
import { problems, tournament } from "./tournament.js";

function valueText(value) {
  if (typeof value === "boolean") return messages.answers[value ? "yes" : "no"];
  if (typeof value === "number") return decimal(value, Number.isInteger(value) ? 0 : 1);
  if (Array.isArray(value)) return value.map(valueText).join(", ") || messages.none;
  return typeof value === "string" ? value : JSON.stringify(value);
}

function healthList(table) {
  const { health, dropped } = table;
  const item = (state, text) => el("li", { class: state }, text);
  const { shed, shed_for, ...gauges } = health ? { dropped_frames: health.dropped_frames, ...health.device } : {};
  const readings = Object.entries(gauges).filter(([, value]) => value !== null);
  const leftOut = Array.isArray(shed) && shed.length ? [...shed.map((each) => messages.device.shed[each]), messages.device.remedies[shed_for]] : [];
  const label = (name) => (Object.hasOwn(deskMessages.gauges, name) ? deskMessages.gauges[name] : name);
  const found = problems(table).filter(([name]) => name !== "dropped");
  return [
    el(
      "ul",
      { class: "findings" },
      table.link === "left" ? item("", deskMessages.links.left) : found.length ? found.map(([name]) => item("bad", deskMessages.problems[name])) : item("good", deskMessages.healthy),
      leftOut.filter((text) => typeof text === "string").map((text) => item("", text)),
      dropped.count > 0 && item("bad", format(deskMessages.droppedMessages, { count: dropped.count, cause: dropped.last })),
      (health?.warnings ?? []).map((text) => item("bad", warningText(text))),
    ),
    el("dl", {}, readings.map(([name, value]) => [el("dt", {}, label(name)), el("dd", {}, valueText(value))])),
  ];
}

function openRemove(number) {
  const remove = async () => (await request("DELETE", `/tables/${number}`)) && (close(), toast(messages.saved));
  open("remove", format(messages.table, { number }), () => [hint(deskMessages.removeHint), buttonRow(button(deskMessages.remove, remove, { class: "danger" }), button(messages.cancel, close))]);
}

export function openTable(number) {
  const { link, pairing } = tournament.tables.get(number);
  if (link === "none") return openResult(pairing);
  const take = asReferee(async () => {
    const entry = await request("GET", `/tables/${number}/door`);
    if (entry) location.assign(entry.address);
  });
  open("table", format(messages.table, { number }), ({ watch }) => {
    const table = tournament.tables.get(number);
    const [waiting, health] = [el("ul", { class: "findings", "data-empty": messages.nothingToDecide }), el("div", { class: "group" })];
    watch(() => {
      const now = tournament.tables.get(number);
      if (!now) return close();
      fillIfChanged(waiting, now.disputes, () => now.disputes.map((call) => el("li", { class: "bad" }, call.words[language] ?? call.words.en)));
      fillIfChanged(health, [now.health, problems(now), now.dropped], () => healthList(now));
    });
    const sheet = table.match && el("a", { class: "button", href: `/sheet?match=${table.match}&lang=${language}`, target: "_blank" }, messages.scoreSheet);
    return [
      buttonRow(button(deskMessages.takeTable, take, { class: "primary" }), sheet, isOrganiser() && pairing && button(`${deskMessages.enterResult}…`, () => openResult(pairing))),
      group(messages.calls, waiting),
      group(deskMessages.health, health),
      isOrganiser() && buttonRow(button(`${deskMessages.remove}…`, () => openRemove(number))),
    ];
  });
}
