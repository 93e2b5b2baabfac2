// The Share step of Set-up: QR codes and addresses for other devices.

import { request } from "../lib/actions.js";
import { button, el, fill } from "../lib/dom.js";
import { messages } from "../lib/text.js";
import { group, hint } from "./panel.js";

const qrImage = (src, alt) => el("img", { class: "qr", src, alt });

// Hidden until asked for, so that a spectator who scans the other code cannot scan this one too.
function refereeCode({ referee, pin }) {
  const show = () => fill(box, qrImage(referee, messages.toReferee), el("p", { class: "pin" }, `${messages.pin} ${pin.slice(0, 4)} ${pin.slice(4)}`));
  const box = group(null, hint(messages.keepSecret), button(messages.showCode, show));
  return box;
}

function groups(codes) {
  const { host, hostname } = new URL(codes.address);
  const link = (path) => el("a", { class: "button", href: path, target: "_blank" }, host + path);
  const own = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  return [
    (own || !codes.pin) && el("p", { class: "notice" }, codes.pin ? messages.ownAddress : messages.loopbackOnly),
    el(
      "div",
      { class: "columns" },
      group(messages.toWatch, qrImage(codes.watch, messages.toWatch), link("/watch")),
      codes.pin && group(messages.toReferee, refereeCode(codes)),
      group(messages.forObs, hint(messages.obsHint), link("/scoreboard")),
    ),
  ];
}

export function shareStep() {
  const node = group(null);
  request("GET", "/codes").then((codes) => codes && fill(node, groups(codes)));
  return node;
}
