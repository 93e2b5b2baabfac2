// The step of a tablet's set-up that joins its table to a desk.

import { debounced, request, toast } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el, field, fillIfChanged } from "/pages/web/lib/dom.js";
import { live } from "/pages/web/lib/live.js";
import { messages } from "/pages/web/lib/text.js";
import { buttonRow, form, group, hint, submit } from "/pages/web/panels/panel.js";
import { deskMessages } from "./tie.js";

const JOIN_MS = 7000; // the table gives the desk four seconds

export function deskStep({ watch }) {
  const typing = { autocomplete: "off", autocapitalize: "characters", autocorrect: "off", spellcheck: "false" };
  const code = el("input", { ...typing, id: "desk-code", required: true, maxlength: 30, placeholder: "XXXX-XXXX-XXXX-XXXX" });
  const number = el("input", { id: "desk-number", type: "number", inputmode: "numeric", min: 1, max: 128, placeholder: deskMessages.anyFree });
  const join = debounced(async () => {
    const answer = await request("PUT", "/desk", { code: code.value, number: number.value ? number.valueAsNumber : null }, JOIN_MS);
    if (!answer) return;
    code.value = number.value = "";
    toast(format(messages.table, { number: answer.number }));
  });
  const status = el("div", { id: "desk-link" });
  function build({ link, number, address } = {}) {
    if (!link) return hint(deskMessages.joinHint);
    const item = (good, text) => el("li", { class: good ? "good" : "bad" }, text);
    const findings = el("ul", { class: "findings" }, item(true, format(deskMessages.joinedAs, { number, address })), item(link === "online", deskMessages.connection[link]));
    return [group(null, findings, buttonRow(button(deskMessages.leave, () => request("DELETE", "/desk")))), el("h2", {}, deskMessages.joinAgain)];
  }
  watch(() => fillIfChanged(status, [live.desk?.link, live.desk?.number, live.desk?.address], () => build(live.desk)));
  return [status, form(join, el("div", { class: "row" }, field(deskMessages.deskCode, code), field(deskMessages.tableNumber, number), submit(deskMessages.join)))];
}
