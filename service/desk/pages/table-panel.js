// One table in full: its health, its waiting calls, and what may be done with it.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el, field, refill } from "/pages/web/lib/dom.js";
import { remarkWords } from "/pages/web/lib/remarks.js";
import { request, toast } from "/pages/web/lib/taps.js";
import { decimal, language, say, teamName, TEAMS } from "/pages/web/lib/words.js";
import { close, form, group, hint, keys, open, submit } from "/pages/web/panels/panel.js";
import { hall, ills } from "./hall.js";
import { asReferee, isOrganiser } from "./roles.js";
import { words } from "./tie.js";

function valueText(value) {
  if (typeof value === "boolean") return say.answers[value ? "yes" : "no"];
  if (typeof value === "number") return decimal(value, Number.isInteger(value) ? 0 : 1);
  if (Array.isArray(value)) return value.map(valueText).join(", ") || say.none;
  return typeof value === "string" ? value : JSON.stringify(value);
}

function healthList(table) {
  const { health, dropped } = table;
  const item = (state, text) => el("li", { class: state }, text);
  const { shed, shed_for, ...gauges } = health ? { dropped_frames: health.dropped_frames, ...health.device } : {};
  const figures = Object.entries(gauges).filter(([, value]) => value !== null);
  const leftOut = Array.isArray(shed) && shed.length ? [...shed.map((each) => say.device.shed[each]), say.device.remedies[shed_for]] : [];
  const label = (name) => (Object.hasOwn(words.gauges, name) ? words.gauges[name] : name);
  const found = ills(table).filter(([name]) => name !== "dropped");
  return [
    el(
      "ul",
      { class: "findings" },
      found.length ? found.map(([name]) => item("bad", words.problems[name])) : item("good", words.healthy),
      leftOut.filter((text) => typeof text === "string").map((text) => item("", text)),
      dropped.count > 0 && item("bad", format(words.droppedMessages, { count: dropped.count, cause: dropped.last })),
      (health?.warnings ?? []).map((text) => item("bad", remarkWords(text))),
    ),
    el("dl", {}, figures.map(([name, value]) => [el("dt", {}, label(name)), el("dd", {}, valueText(value))])),
  ];
}

function byHand(table) {
  const path = `/pairings/${table.pairing}/score`;
  const goals = TEAMS.map((team) => el("input", { type: "number", min: 0, max: 99, required: true, value: table.by_hand?.[team] }));
  const give = async () => (await request("PUT", path, { home: goals[0].valueAsNumber, away: goals[1].valueAsNumber })) && close();
  const takeBack = table.by_hand && button(words.takeBack, async () => (await request("DELETE", path)) && close());
  const fields = TEAMS.map((team, n) => field(teamName(table.waiting ?? table, team), goals[n]));
  return group(words.enterResult, form(give, el("div", { class: "row" }, fields, submit(say.save), takeBack)), hint(words.enterHint));
}

function openRemove(number) {
  const remove = async () => (await request("DELETE", `/tables/${number}`)) && (close(), toast(say.saved));
  open("remove", format(say.table, { number }), () => [hint(words.removeHint), keys(button(words.remove, remove, { class: "danger" }), button(say.cancel, close))]);
}

export function openTable(number) {
  const take = asReferee(async () => {
    const door = await request("GET", `/tables/${number}/door`);
    if (door) location.assign(door.address);
  });
  open("table", format(say.table, { number }), ({ watch }) => {
    const table = hall.tables.get(number);
    const [waiting, health] = [el("ul", { class: "findings", "data-empty": say.nothingToDecide }), el("div", { class: "group" })];
    watch(() => {
      const now = hall.tables.get(number);
      if (!now) return close();
      refill(waiting, now.disputes, () => now.disputes.map((call) => el("li", { class: "bad" }, call.words[language])));
      refill(health, [now.health, ills(now), now.dropped], () => healthList(now));
    });
    const sheet = table.match && el("a", { class: "button", href: `/sheet?match=${table.match}&lang=${language}`, target: "_blank" }, say.scoreSheet);
    return [
      keys(button(words.takeTable, take, { class: "primary" }), sheet),
      group(say.calls, waiting),
      group(words.health, health),
      isOrganiser() && table.round !== null && byHand(table),
      isOrganiser() && keys(button(`${words.remove}…`, () => openRemove(number))),
    ];
  });
}
