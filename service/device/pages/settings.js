// The Settings tab: every setting of the settings file. Saving restarts the server, which keeps the match.

import { format } from "/pages/web/lib/catalogue.js";
import { el, field, fill } from "/pages/web/lib/dom.js";
import { form, hint, notice, section, select } from "./parts.js";
import { ask, device, messages, reloadAfterRestart } from "./session.js";

const SECTIONS = ["serve", "camera", "table", "teams"]; // the most used first. Any others follow

function control({ name, value, default: usual, choices, fixed }) {
  const label = (text) => messages.settings.choices[text] ?? text;
  const blank = format(messages.settings.byDefault, { value: usual ? label(usual) : messages.settings.notGiven });
  const attributes = { name, disabled: fixed };
  if (!choices.length) return el("input", { ...attributes, value, placeholder: blank, autocapitalize: "off", autocomplete: "off" });
  const others = choices.filter((each) => each !== usual || each === value).map((each) => [each, label(each)]);
  return select([["", blank], ...others], value, attributes);
}

export async function settingsTab() {
  // An installed table's number is also its name, and so is under Network.
  const settings = (await ask("GET", "/device/settings")).filter(({ name }) => !(device.installed && name === "table_number"));
  const [view, controls] = [el("div", { class: "tab" }), new Map(settings.map((each) => [each, control(each)]))];
  function row(setting) {
    const note = setting.fixed ? messages.settings.fixed : messages.settings.hints[setting.name];
    return el("div", {}, field(messages.settings.keys[setting.name] ?? setting.name, controls.get(setting)), note && hint(note));
  }
  async function save() {
    const changed = settings.filter((each) => controls.get(each).value !== each.value);
    await ask("PATCH", "/device/settings", { values: Object.fromEntries(changed.map((each) => [each.name, controls.get(each).value])) });
    fill(view, notice(messages.restarting));
    await reloadAfterRestart();
  }
  const sections = [...new Set([...SECTIONS, ...settings.map((each) => each.section)])].map((name) =>
    section(messages.settings.sections[name] ?? name, el("div", { class: "fields" }, settings.filter((each) => each.section === name).map(row))),
  );
  return fill(view, form(messages.settings.save, save, hint(messages.settings.hint), sections));
}
