// The place in a form where a refusal is shown, with the keys that answer it. It clears itself when the form is edited.

import { errorText } from "/pages/web/lib/actions.js";
import { Declined, fetchApi } from "/pages/web/lib/api.js";
import { el, fill } from "/pages/web/lib/dom.js";

const TIMEOUT_MS = 7000; // a result may complete a large Swiss round, which the desk then pairs

export function problemArea() {
  const node = el("div", { class: "problem", role: "alert" });
  let waiting = false;

  function show(text, ...keys) {
    fill(node, el("div", { class: "notice" }, el("span", {}, text), keys)).scrollIntoView({ block: "nearest" });
    node.closest("form")?.addEventListener("input", () => fill(node), { once: true });
  }

  // Sends a request, and returns whether it was carried out. `choices` builds the keys for a refusal, by its reason.
  async function attempt(method, path, body, choices = {}) {
    if (waiting) return false;
    waiting = true;
    try {
      await fetchApi(method, path, body, TIMEOUT_MS);
      return Boolean(fill(node));
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      show(errorText(error), choices[error.reason]?.());
      return false;
    } finally {
      waiting = false;
    }
  }
  return { node, show, attempt };
}
