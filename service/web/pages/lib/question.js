// Asks before something is done that the user may not expect.

import { closeOnBack } from "./back-button.js";
import { button, el } from "./dom.js";
import { messages } from "./text.js";

// Resolves to whether the key labelled `yes` was pressed. `details` are listed under the question.
export function askFirst(question, yes, details = []) {
  return new Promise((resolve) => {
    const behind = [...document.body.children].filter((each) => !each.inert);
    function answer(agreed) {
      forget();
      node.remove();
      for (const each of behind) each.inert = false;
      resolve(agreed);
    }
    const forget = closeOnBack(() => answer(false));
    const cancel = button(messages.back, () => answer(false));
    const list = details.length > 0 && el("ul", {}, details.map((text) => el("li", {}, text)));
    const keys = el("footer", {}, cancel, button(yes, () => answer(true), { class: "danger" }));
    const node = el("div", { id: "question" }, el("section", { role: "alertdialog", "aria-label": question }, el("p", {}, question), list, keys));
    for (const each of behind) each.inert = true;
    document.body.append(node);
    cancel.focus();
  });
}
