// The table's number, country and Wi-Fi: the fields, which the first set-up shares, and the Network tab.

import { format } from "/pages/web/lib/catalogue.js";
import { el, field, fill } from "/pages/web/lib/dom.js";
import { form, hint, notice, section, select } from "./parts.js";
import { ask, language, messages } from "./session.js";

const HOTSPOT_ADDRESS = "10.42.0.1";
const VERBATIM = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

export const bootFileNotice = ({ boot_file_error: error }) => error && notice(format(messages.network.bootFileError, { error: error[language] }), "bad");

function countrySelect({ countries, country }) {
  const names = new Intl.DisplayNames([language], { type: "region" });
  const options = countries.map((code) => [code, names.of(code)]).sort((a, b) => a[1].localeCompare(b[1], language));
  return select([["", messages.network.choose], ...options], country ?? "", { required: true });
}

// Returns the fields, and a function that reads them as the body of a request.
export function networkFields(current) {
  const number = el("input", { type: "number", inputmode: "numeric", min: 1, max: 999, required: true, value: current.number });
  const country = countrySelect(current);
  const name = el("input", { ...VERBATIM, list: "nearby", value: current.wifi_name, placeholder: messages.network.none });
  const password = el("input", VERBATIM); // shown as typed, since a slip here costs minutes, and it is on the card anyway
  // A phone's keyboard adds a space after a word. It is kept only if a network really has it.
  const wifiName = () => ([current.wifi_name, ...current.nearby].includes(name.value) ? name.value : name.value.trim());
  const isSaved = () => wifiName() !== "" && wifiName() === current.wifi_name;
  function follow() {
    Object.assign(password, { disabled: !name.value, placeholder: isSaved() ? messages.network.unchanged : "" });
  }
  name.addEventListener("input", follow);
  follow();
  const nodes = [
    field(messages.settings.keys.table_number, number),
    field(messages.network.country, country),
    field(messages.network.wifiName, name),
    field(messages.network.wifiPassword, password),
    el("datalist", { id: "nearby" }, current.nearby.map((value) => el("option", { value }))),
  ];
  const values = () => ({
    number: number.valueAsNumber,
    country: country.value,
    wifi_name: wifiName(),
    wifi_password: isSaved() && !password.value ? null : password.value,
  });
  return { nodes, values };
}

// Says where the table is to be found once it has changed its network. All of it must be on screen before that.
// `forgotten` is the hall's Wi-Fi until now. Any other that the table is on, such as Imager's, stays known.
// With `key`, the links also pair the browser.
export function whereNext(network, { pin, key }, forgotten = "") {
  const hall = network.wifi_name || (network.mode === "joined" && network.network !== forgotten && network.network);
  const link = (host) => el("a", { class: "button", href: `http://${host}/${key ? `#key=${key}` : ""}` }, host);
  const own = { name: network.hotspot_name, password: network.hotspot_password };
  return section(
    messages.network.next,
    hall && notice(format(messages.network.nextOnHall, { name: hall })),
    hall ? hint(format(messages.network.nextIfNot, own)) : notice(format(messages.network.nextOnHotspot, own)),
    hint(format(messages.network.nextOpen, { pin: `${pin.slice(0, 4)}\u00a0${pin.slice(4)}` })),
    el("div", { class: "keys" }, link(network.host), link(HOTSPOT_ADDRESS)),
  );
}

export async function networkTab() {
  const [network, { pin }] = await Promise.all([ask("GET", "/device/network"), ask("GET", "/codes")]);
  const [view, fields] = [el("div", { class: "tab" }), networkFields(network)];
  async function save() {
    const saved = await ask("PUT", "/device/network", fields.values());
    const reprint = saved.number !== network.number || saved.wifi_name !== network.wifi_name || fields.values().wifi_password;
    fill(view, whereNext(saved, { pin }, network.wifi_name), reprint && hint(messages.network.reprint));
  }
  return fill(
    view,
    bootFileNotice(network),
    notice(format(messages.network.modes[network.mode], { name: network.network })),
    network.join_failed && notice(messages.network.joinFailed, "bad"),
    form(messages.network.save, save, el("div", { class: "fields" }, fields.nodes), hint(messages.network.hint)),
  );
}
