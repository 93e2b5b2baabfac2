// The table's card, to print or to save.

import { button, el } from "/pages/web/lib/dom.js";
import { download, hint, keys } from "./parts.js";
import { messages } from "./session.js";

export async function cardTab() {
  const fit = () => (frame.style.height = `${frame.contentDocument.documentElement.offsetHeight}px`);
  const frame = el("iframe", { src: "/api/v1/device/card", title: messages.tabs.card, onload: fit });
  const print = button(messages.printCard, () => frame.contentWindow.print(), { class: "primary" });
  return [keys(print, download(messages.saveCard, "/card?download=true")), hint(messages.cardHint), frame];
}
