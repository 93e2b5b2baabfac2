// The step of a tablet's set-up that joins its table to a desk.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el, field, refill } from "/pages/web/lib/dom.js";
import { live } from "/pages/web/lib/live.js";
import { request, steadied, toast } from "/pages/web/lib/taps.js";
import { say } from "/pages/web/lib/words.js";
import { form, group, hint, keys, submit } from "/pages/web/panels/panel.js";
import { words } from "./tie.js";

const JOIN_MS = 7000; // the table gives the desk four seconds

export function deskStep({ watch }) {
  const typing = { autocomplete: "off", autocapitalize: "characters", autocorrect: "off", spellcheck: "false" };
  const code = el("input", { ...typing, id: "desk-code", required: true, maxlength: 30, placeholder: "XXXX-XXXX-XXXX-XXXX" });
  const number = el("input", { id: "desk-number", type: "number", inputmode: "numeric", min: 1, max: 128, placeholder: words.anyFree });
  const join = steadied(async () => {
    const answer = await request("PUT", "/desk", { code: code.value, number: number.value ? number.valueAsNumber : null }, JOIN_MS);
    if (!answer) return;
    code.value = number.value = "";
    toast(format(say.table, { number: answer.number }));
  });
  const standing = el("div", { id: "desk-link" });
  function build({ link, number, address } = {}) {
    if (!link) return hint(words.joinHint);
    const item = (good, text) => el("li", { class: good ? "good" : "bad" }, text);
    const findings = el("ul", { class: "findings" }, item(true, format(words.joinedAs, { number, address })), item(link === "online", words.connection[link]));
    return [group(null, findings, keys(button(words.leave, () => request("DELETE", "/desk")))), el("h2", {}, words.joinAgain)];
  }
  watch(() => refill(standing, [live.desk?.link, live.desk?.number, live.desk?.address], () => build(live.desk)));
  return [standing, form(join, el("div", { class: "row" }, field(words.deskCode, code), field(words.tableNumber, number), submit(words.join)))];
}
