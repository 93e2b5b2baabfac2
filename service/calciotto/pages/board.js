// The board. Home's goal line is on the left, or at the bottom of a narrow screen.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { isCurledShot, previewShot } from "./card-forms.js";
import { messages, place, SIDES, squareName } from "./state.js";

const CROWDED = 26; // squares, beyond which only every other one has room for its number
const upTo = (count) => Array.from({ length: count }, (_, n) => n + 1);

// Sets CSS variables through the style object, since the Content Security Policy allows no style attribute.
function styled(node, values) {
  for (const [name, value] of Object.entries(values)) node.style.setProperty(`--${name}`, value);
  return node;
}

// Each marked square's class and text. Later marks cover earlier ones.
function marks(game, draft) {
  const found = new Map();
  const mark = (squares, kind, text = () => "") => squares.forEach((square, n) => found.set(squareName(square), [kind, text(n + 1)]));
  if (isCurledShot(draft)) {
    mark(game.here?.shot_lines.flat() ?? [], "aim", () => "•");
    mark(draft.path ?? [], "path", String);
    mark(draft.bend ? [draft.bend] : [], "spot", () => "↝");
  } else if (game.shot.length) {
    mark(game.shot, "path", String);
  } else {
    const restart = game.restart ?? game.here?.restart;
    const crosses = (game.restart && game.allowance ? game.allowance : restart)?.crosses ?? [];
    for (const cross of crosses) mark(cross, "path", crosses.length > 1 ? () => "•" : String);
    mark(restart?.squares ?? [], "spot", () => "⚑");
  }
  return found;
}

export function boardView(game, draft) {
  const { board, ball } = game;
  const marked = marks(game, draft);
  function cell(along, across) {
    const name = squareName([along, across]);
    const [kind, text] = marked.get(name) ?? [];
    const carrier = ball.square && squareName(ball.square) === name;
    const onclick = () => (isCurledShot(draft) && ball.square ? previewShot({ bend: [along, across] }) : place({ square: [along, across] }));
    const classes = ["square", (along + across) % 2 && "odd", kind].filter(Boolean).join(" ");
    const content = carrier ? el("span", { class: `mark ${ball.side}` }) : text;
    const attributes = { type: "button", class: classes, "aria-label": name, "aria-current": carrier && "location", "data-key": name, onclick };
    return styled(el("button", attributes, content), { along, across });
  }
  const label = (text, along, across) => styled(el("span", { class: "label", "aria-hidden": "true" }, text), { along, across });
  const end = (side) => el("span", { class: `end ${side}` }, format(messages.goalOf, { side: messages.sides[side] }));
  const grid = el(
    "div",
    { class: "grid" },
    upTo(board.length).map((along) => [label(board.length > CROWDED && along % 2 ? "" : along, along, 0), ...upTo(board.width).map((across) => cell(along, across))]),
    upTo(board.width).map((across) => label(squareName(["", across]), 0, across)),
    el("div", { class: "lines" }),
    SIDES.map(end),
  );
  // Not a `choice`, which would show as pressed even if the move were refused.
  const holder = (side) =>
    button([el("span", { class: `mark ${side}` }), messages.sides[side]], () => place({ side }), { "aria-pressed": String(side === ball.side), "data-key": `ball-${side}` });
  const possession = el("div", { class: "choice", role: "group", "aria-label": messages.hasTheBall }, SIDES.map(holder));
  return [el("div", { class: "row" }, el("h2", {}, messages.hasTheBall), possession), styled(grid, board)];
}
