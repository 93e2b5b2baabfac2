// Tells the referee what was lost when the table's log was damaged.

import { request } from "../lib/actions.js";
import { button, el, fill } from "../lib/dom.js";
import { language, messages } from "../lib/text.js";
import { close, hint, open } from "./panel.js";

export function openLosses() {
  open("losses", messages.whatWasLost, () => {
    const list = el("ul", { class: "findings" });
    const item = ({ words }) => el("li", { class: "bad" }, words[language]);
    request("GET", "/losses").then((losses) => fill(list, losses?.filter(({ acknowledged }) => !acknowledged).map(item)));
    const acknowledge = async () => (await request("POST", "/losses/acknowledge")) && close();
    return [list, hint(messages.lossesHint), button(messages.understood, acknowledge, { class: "primary" })];
  });
}
