// Settle it: one piece's verdicts as they stood at the tap, and a magnified picture of the one in dispute.

import { ask, Declined } from "../lib/api.js";
import { button, el, fill } from "../lib/dom.js";
import { live, sighted } from "../lib/live.js";
import { whyNot } from "../lib/taps.js";
import { detail, say, tag, teamName } from "../lib/words.js";
import { hint, open } from "./panel.js";

const PICTURE_MS = 6000;

export function openSettle(id) {
  const piece = id === "ball" ? live.position.ball : live.position.figures.find((figure) => figure.id === id);
  if (!piece || !sighted()) return;
  const conditions = id === "ball" ? ["shootable", "in_goal", "out"] : ["offside", "distance"];
  const whose = piece.team && teamName(live.match.names, piece.team);
  const title = [say.settleIt, id === "ball" ? say.ball : tag(piece), whose, piece.lying && say.lying].filter(Boolean).join(" · ");

  open("settle", title, ({ atClose }) => {
    const figure = el("figure", { class: "close-up" });
    const addresses = [];
    let asked = null;
    atClose(() => addresses.forEach(URL.revokeObjectURL));

    async function magnify(condition) {
      asked = condition;
      for (const row of rows) row.setAttribute("aria-pressed", String(row.value === condition));
      fill(figure, hint(say.loading));
      try {
        const jpeg = await ask("POST", "/close-up", { condition, figure: id === "ball" ? null : id }, PICTURE_MS);
        addresses.push(URL.createObjectURL(jpeg));
        if (asked === condition) fill(figure, el("img", { src: addresses.at(-1), alt: say.closeUp }));
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        fill(figure, hint(whyNot(error)));
      }
    }

    const margin = (condition) => Math.abs(piece[condition].margin ?? 1e6);
    conditions.sort((a, b) => margin(a) - margin(b)); // the finest is the one in dispute
    const rows = conditions.map((condition) => {
      const judgement = piece[condition];
      const parts = [el("h2", {}, say.questions[condition]), el("strong", {}, say.answers[judgement.verdict]), el("p", {}, detail(judgement, condition))];
      return button(parts, () => magnify(condition), { class: "light", value: condition, "data-verdict": judgement.verdict });
    });
    magnify(conditions[0]);
    const guessed = id !== "ball" && live.position.ends_from === "guessed" && hint(say.ifEndsAsGuessed);
    const verdicts = el("div", { class: "verdicts" }, rows, guessed, hint(say.closeUpHint), button(say.measureAgain, () => openSettle(id)));
    return el("div", { class: "beside" }, figure, verdicts);
  });
}
