// Codes and addresses for other devices.

import { button, el, fill } from "../lib/dom.js";
import { request } from "../lib/taps.js";
import { say } from "../lib/words.js";
import { group, hint } from "./panel.js";

const code = (src, alt) => el("img", { class: "qr", src, alt });

// Covered at first, or whoever came to scan the spectators' code would have the referee's too.
function secret({ referee, pin }) {
  const show = () => fill(box, code(referee, say.toReferee), el("p", { class: "pin" }, `${say.pin} ${pin.slice(0, 4)} ${pin.slice(4)}`));
  const box = group(null, hint(say.keepSecret), button(say.showCode, show));
  return box;
}

function groups(codes) {
  const { host, hostname } = new URL(codes.address);
  const link = (path) => el("a", { class: "button", href: path, target: "_blank" }, host + path);
  const own = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  return [
    (own || !codes.pin) && el("p", { class: "notice" }, codes.pin ? say.ownAddress : say.loopbackOnly),
    el(
      "div",
      { class: "columns" },
      group(say.toWatch, code(codes.watch, say.toWatch), link("/watch")),
      codes.pin && group(say.toReferee, secret(codes)),
      group(say.forObs, hint(say.obsHint), link("/scoreboard")),
    ),
  ];
}

export function share() {
  const node = group(null);
  request("GET", "/codes").then((codes) => codes && fill(node, groups(codes)));
  return node;
}
