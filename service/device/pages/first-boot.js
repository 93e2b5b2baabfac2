// An unclaimed table's set-up: first the form that claims it, then its card, and then the change of network.

import { LANGUAGES } from "/pages/web/lib/catalogue.js";
import { el, field, fill } from "/pages/web/lib/dom.js";
import { cardView } from "./card.js";
import { claimedTable, sendEncrypted } from "./encryption.js";
import { bootFileNotice, networkFields, whereNext } from "./network.js";
import { actionButton, form, hint, keys, notice, section, select } from "./parts.js";
import { language, messages } from "./session.js";

export function claimView(offer) {
  if (!offer.open) return notice(messages.refusals.too_late, "bad");
  const [view, fields] = [el("div", { class: "tab" }), networkFields(offer)];
  const spoken = select(Object.entries(LANGUAGES), language);
  async function claim() {
    await sendEncrypted("POST", { ...fields.values(), language: spoken.value });
    fill(view, await finishView()); // with no reload, which would lose the key of a browser that refuses storage
    scrollTo(0, 0);
  }
  const content = [fields.nodes, field(messages.settings.keys.language, spoken)];
  return fill(view, bootFileNotice(offer), form(messages.firstBoot.claim, claim, hint(messages.firstBoot.hint), el("div", { class: "fields" }, content)));
}

export async function finishView() {
  const table = await claimedTable();
  if (!table) return notice(messages.firstBoot.elsewhere);
  const [view, outcome] = [el("div", { class: "tab" }), el("div")];
  async function finish() {
    await sendEncrypted("PATCH", { finish: true });
    fill(view, whereNext(table.network, table));
    scrollTo(0, 0);
  }
  const file = URL.createObjectURL(new Blob([table.card_file], { type: "text/html" }));
  const save = el("a", { class: "button", href: file, download: `flickref-table-${table.network.number}.html` }, messages.saveCard);
  const finishButton = actionButton(messages.firstBoot.finish, outcome, finish, { class: "primary" });
  return fill(
    view,
    section(messages.firstBoot.keepCard, notice(messages.firstBoot.keepCardHint), cardView({ srcdoc: table.card }, save)),
    section(messages.firstBoot.lastStep, hint(messages.firstBoot.finishHint), outcome, keys(finishButton)),
  );
}
