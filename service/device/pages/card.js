// The table's card, to print or to save.

import { button, el } from "/pages/web/lib/dom.js";
import { download, hint, keys } from "./parts.js";
import { messages } from "./session.js";

// `source` is the frame's `src` or `srcdoc`, and `save` a link that downloads the card.
export function cardView(source, save) {
  const fit = () => (frame.style.height = `${frame.contentDocument.documentElement.offsetHeight}px`);
  const frame = el("iframe", { ...source, title: messages.tabs.card, onload: fit });
  const print = button(messages.printCard, () => frame.contentWindow.print(), { class: "primary" });
  return [keys(print, save), hint(messages.cardHint), frame];
}

export const cardTab = async () => cardView({ src: "/api/v1/device/card" }, download(messages.saveCard, "/card?download=true"));
