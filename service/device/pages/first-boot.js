// An unclaimed table's set-up: first the form that claims it, then its card, and then the change of network.

import { tapId } from "/pages/web/lib/api.js";
import { LANGUAGES } from "/pages/web/lib/catalogue.js";
import { el, field, fill } from "/pages/web/lib/dom.js";
import { cardTab } from "./card.js";
import { bootFileNotice, networkFields, whereNext } from "./network.js";
import { actionButton, form, hint, keys, notice, section, select } from "./parts.js";
import { ask, language, messages } from "./session.js";

export function claimView(offer) {
  if (!offer.open) return notice(messages.refusals.too_late, "bad");
  const [fields, tap] = [networkFields(offer), tapId()];
  const spoken = select(Object.entries(LANGUAGES), language);
  async function claim() {
    await ask("POST", "/device/claim", { ...fields.values(), language: spoken.value, tap });
    location.reload();
  }
  const content = [fields.nodes, field(messages.settings.keys.language, spoken)];
  return [bootFileNotice(offer), form(messages.firstBoot.claim, claim, hint(messages.firstBoot.hint), el("div", { class: "fields" }, content))];
}

export async function finishView(network) {
  const [view, outcome] = [el("div", { class: "tab" }), el("div")];
  async function finish() {
    const { pin } = await ask("GET", "/codes"); // first, since the table is about to leave this network
    await ask("POST", "/device/network/apply");
    fill(view, whereNext(network, pin));
    scrollTo(0, 0);
  }
  const finishButton = actionButton(messages.firstBoot.finish, outcome, finish, { class: "primary" });
  return fill(
    view,
    section(messages.firstBoot.keepCard, notice(messages.firstBoot.keepCardHint), await cardTab()),
    section(messages.firstBoot.lastStep, hint(messages.firstBoot.finishHint), outcome, keys(finishButton)),
  );
}
