// The Share step of Set-up: QR codes and addresses for other devices.

import { request } from "../lib/actions.js";
import { button, el, fill, fillIfChanged } from "../lib/dom.js";
import { live } from "../lib/live.js";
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

// Not a `choice`, since another device or a new match can change it.
function pictureSharing(watch) {
  const keys = el("div", { class: "choice", id: "sharing" });
  const key = (label, shared) => button(label, () => request("PUT", "/picture/sharing", { shared }), { "aria-pressed": String(shared === live.status.picture_shared) });
  watch(() => fillIfChanged(keys, live.status.picture_shared, () => [key(messages.onlyReferee, false), key(messages.spectatorsToo, true)]));
  return group(messages.whoSeesPicture, keys, hint(messages.sharingHint));
}

export function shareStep({ watch }) {
  const node = group(null);
  request("GET", "/codes").then((codes) => codes && fill(node, groups(codes)));
  return [!live.status.no_camera && pictureSharing(watch), node];
}
