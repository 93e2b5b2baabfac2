// Signing in at the desk, as its organiser or as a referee.

import { choice, el, field } from "/pages/web/lib/dom.js";
import { request } from "/pages/web/lib/taps.js";
import { say, table as visitor } from "/pages/web/lib/words.js";
import { form, hint, open, submit } from "/pages/web/panels/panel.js";
import { words } from "./tie.js";

export const isOrganiser = () => visitor.role === "organiser";
export const isReferee = () => Boolean(visitor.role);

const signIn = async (role, code) => (await request("POST", "/pair", { role, code })) && location.reload();

export function openSignIn(role = "referee") {
  open("pair", words.signIn, () => {
    const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20, class: "pin" });
    const who = choice(words.signIn, words.roles, role, (value) => (role = value));
    return form(() => signIn(role, pin.value), who, el("div", { class: "row" }, field(say.pin, pin), submit(words.signIn)), hint(words.signInHint));
  });
}

export const asReferee = (action) => (...details) => (isReferee() ? action(...details) : openSignIn());

export async function signInFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.get("key")) return;
  history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
  await signIn(given.get("role") ?? "referee", given.get("key"));
}
