// What every part of the Device page shares: the table's state at loading, the language, and the way to ask the server.

import { Declined, fetchApi } from "/pages/web/lib/api.js";
import { chooseLanguage, loadCatalogue } from "/pages/web/lib/catalogue.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 25_000; // longer than the server waits for the helper, so that a change is never sent twice

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

async function fetchDevice() {
  for (;;) {
    try {
      return await fetchApi("GET", "/device", null, PATIENCE_MS);
    } catch {
      await pause();
    }
  }
}

export const device = await fetchDevice();
export const settingUp = Boolean(device.offer || device.pending);

// A code on the card, or a link from the table's former name, brings the key in the address.
// During the set-up it is not sent, since anyone may be listening to that hotspot.
const key = new URLSearchParams(location.hash.slice(1)).get("key");
if (key) history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
if (key && !settingUp) await fetchApi("POST", "/pair", { code: key }).then(() => (device.referee = true), () => null);

const spoken = navigator.language.slice(0, 2); // an unclaimed table has no language of its own yet
export const language = (device.offer && chooseLanguage(spoken)) || chooseLanguage(device.language);
export const messages = await loadCatalogue("device", language);
document.documentElement.lang = language;

// Returns the server's answer, or throws Declined.
export const ask = (method, path, body) => fetchApi(method, path, body, PATIENCE_MS);

export const errorText = (error) => (error instanceof Declined && error.words?.[language]) || messages.noAnswer;

// Reloads the page once the server has started again.
export async function reloadAfterRestart() {
  do await pause();
  while ((await fetchDevice()).run === device.run);
  location.reload();
}
