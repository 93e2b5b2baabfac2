// Pairing: the PIN, or the key that the QR code leaves after the address's #.

import { el, field } from "../lib/dom.js";
import { redraw } from "../lib/live.js";
import { request } from "../lib/taps.js";
import { say, table } from "../lib/words.js";
import { close, form, hint, open, submit } from "./panel.js";

async function pair(code) {
  if (!(await request("POST", "/pair", { code }))) return;
  table.referee = true;
  close();
  redraw();
}

export function openPair() {
  open("pair", say.pairTitle, () => {
    const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20, class: "pin" });
    const watching = el("a", { class: "button", href: "/watch" }, say.onlyWatch);
    return form(() => pair(pin.value), hint(say.pairHint), el("div", { class: "row" }, field(say.pin, pin), submit(say.pair)), watching);
  });
}

export async function pairFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
  await pair(key);
}
