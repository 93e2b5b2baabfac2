// What is wrong with the link, the camera or the table. The worst comes first.

import { el, refill } from "../lib/dom.js";
import { live, onChange, sighted } from "../lib/live.js";
import { say } from "../lib/words.js";

// `more` gives further notices, each as [id, gravity, a function that builds its content, and
// anything else that it depends on].
export function noticesView(more = () => []) {
  const node = el("div", { id: "notices", role: "alert" });
  onChange(() => {
    const phase = live.status?.phase;
    const grave = live.lost ? "lost" : ["camera_lost", "interrupted", "no_pitch"].includes(phase) && phase;
    const notices = [...(grave ? [[grave, "grave", () => say.troubles[grave]]] : []), ...(live.lost ? [] : more())];
    const build = ([id, gravity, content]) => el("div", { class: `notice ${gravity}`, "data-notice": id }, content());
    refill(node, notices, () => notices.map(build));
    document.body.classList.toggle("stale", !sighted());
    document.body.classList.toggle("lost", live.lost);
  });
  return node;
}

export function stageView(...content) {
  const [waiting, synthetic] = [el("p", { class: "waiting" }), el("span", { class: "badge" }, say.synthetic)];
  onChange(() => {
    const phase = live.status?.phase ?? "searching";
    Object.assign(waiting, { hidden: live.lost || sighted(), textContent: say.phases[phase] });
    synthetic.hidden = !live.status?.synthetic;
  });
  return el("div", { id: "stage" }, content, waiting, synthetic);
}
