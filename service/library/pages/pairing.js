// Lets this phone into the library, by the key in a QR code or by the PIN, and shows the code to other phones.

import { format } from "../web/lib/catalogue.js";
import { el, field, fill } from "../web/lib/dom.js";
import { request } from "./requests.js";
import { access, messages, troubleText } from "./words.js";

// Resolves once the phone is paired. Until then `main` asks for the PIN.
export async function pair(main) {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) history.replaceState(null, "", location.pathname + location.search); // so that sharing the address shares no key
  if (access.paired || (key && (await request("POST", "/pair", { code: key }).then(() => true, () => false)))) return;
  const pin = el("input", { name: "pin", inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20 });
  const status = el("div", { class: "status", role: "alert" });
  await new Promise((paired) => {
    const onsubmit = (event) => {
      event.preventDefault();
      request("POST", "/pair", { code: pin.value }).then(paired, (error) => fill(status, el("p", { class: "trouble" }, troubleText(error))));
    };
    const form = el("form", { onsubmit }, field(messages.pairing.pin, pin), el("button", { class: "primary" }, messages.pairing.enter));
    fill(main, el("section", {}, el("h1", {}, messages.title), el("p", {}, messages.pairing.hint), form, status));
  });
}

export function invitation() {
  const body = el("div", { class: "invitation" });
  async function show() {
    const { address, pin, code } = await request("GET", "/invitation");
    if (!pin) return fill(body, el("p", {}, messages.invitation.loopbackOnly));
    if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname)) return fill(body, el("p", {}, messages.invitation.ownAddress));
    return fill(body, el("img", { src: code, alt: messages.invitation.title }), el("p", {}, format(messages.invitation.hint, { address, pin })));
  }
  const ontoggle = () => show().catch((error) => fill(body, el("p", { class: "trouble" }, troubleText(error))));
  return el("section", {}, el("details", { id: "invitation", ontoggle }, el("summary", {}, messages.invitation.title), body));
}
