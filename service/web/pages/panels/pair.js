// Pairs this device as the referee's, by the PIN or by the key in the QR code's URL fragment.

import { request } from "../lib/actions.js";
import { el, field } from "../lib/dom.js";
import { redraw } from "../lib/live.js";
import { messages, table } from "../lib/text.js";
import { close, form, hint, open, submit } from "./panel.js";

async function pair(code) {
  if (!(await request("POST", "/pair", { code }))) return;
  table.referee = true;
  close();
  redraw();
}

export function openPair() {
  open("pair", messages.pairTitle, () => {
    const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20, class: "pin" });
    const watching = el("a", { class: "button", href: "/watch" }, messages.onlyWatch);
    return form(() => pair(pin.value), hint(messages.pairHint), el("div", { class: "row" }, field(messages.pin, pin), submit(messages.pair)), watching);
  });
}

export async function pairFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
  await pair(key);
}
