// Signing in at the desk, as its organiser or as a referee.

import { request } from "/pages/web/lib/actions.js";
import { el, field } from "/pages/web/lib/dom.js";
import { messages, table as visitor } from "/pages/web/lib/text.js";
import { form, hint, open, submit } from "/pages/web/panels/panel.js";
import { deskMessages } from "./tie.js";

export const isOrganiser = () => visitor.role === "organiser";
const isReferee = () => Boolean(visitor.role);

// The PIN or key says which role it is.
const signIn = async (code) => (await request("POST", "/pair", { code })) && location.reload();

export function openSignIn() {
  open("pair", deskMessages.signIn, () => {
    const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20, class: "pin" });
    return form(() => signIn(pin.value), el("div", { class: "row" }, field(messages.pin, pin), submit(deskMessages.signIn)), hint(deskMessages.signInHint));
  });
}

export const asReferee = (action) => (...args) => (isReferee() ? action(...args) : openSignIn());

export async function signInFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.get("key")) return;
  history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
  await signIn(given.get("key"));
}
