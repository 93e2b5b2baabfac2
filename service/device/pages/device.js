// The Device page. An unclaimed table shows its set-up; a claimed one asks for the PIN, and then shows its tabs.

import { format, LANGUAGES, otherLanguages } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, fill } from "/pages/web/lib/dom.js";
import { savePrefs } from "/pages/web/lib/prefs.js";
import { cardTab } from "./card.js";
import { checksTab } from "./checks.js";
import { maintenanceTab } from "./maintenance.js";
import { networkTab } from "./network.js";
import { form, hint, notice } from "./parts.js";
import { ask, device, errorText, language, messages, settingUp } from "./session.js";
import { settingsTab } from "./settings.js";

const TABS = {
  checks: checksTab,
  settings: settingsTab,
  ...(device.installed && { network: networkTab, card: cardTab }),
  maintenance: maintenanceTab,
};
const main = el("main");

function pairView() {
  const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20 });
  const pair = async () => {
    await ask("POST", "/pair", { code: pin.value });
    location.reload();
  };
  return form(messages.pair.submit, pair, hint(messages.pair.hint), field(messages.pair.pin, pin), device.installed && hint(messages.pair.lost));
}

function tabsView() {
  const holder = el("div");
  async function show(name) {
    history.replaceState(null, "", `#${name}`);
    const tab = el("div", { id: `${name}-tab`, class: "tab" }, hint(messages.loading));
    fill(holder, tab);
    fill(tab, await TABS[name]().catch((error) => notice(errorText(error), "bad")));
  }
  const first = Object.hasOwn(TABS, location.hash.slice(1)) ? location.hash.slice(1) : "checks";
  show(first);
  return [choice(messages.title, Object.fromEntries(Object.keys(TABS).map((name) => [name, messages.tabs[name]])), first, show), holder];
}

function languageButton(code) {
  return button(LANGUAGES[code], () => {
    savePrefs({ language: code });
    history.replaceState(null, "", location.pathname + location.hash); // a language in the address would outrank it
    location.reload();
  });
}

const title = settingUp ? messages.firstBoot.title : format(messages.heading, { number: device.number });
document.title = `${title} · flickref`;
const back = !settingUp && el("a", { class: "button", href: "/" }, messages.toMatch);
document.body.append(el("header", {}, el("h1", {}, title), otherLanguages(language).map(languageButton), back || ""), main);

if (settingUp) {
  const { claimView, finishView } = await import("./first-boot.js");
  fill(main, device.offer ? claimView(device.offer) : await finishView().catch((error) => notice(errorText(error), "bad")));
} else fill(main, device.referee ? tabsView() : pairView());
