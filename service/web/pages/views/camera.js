// The camera's picture, fetched only while it is on show.

import { el } from "../lib/dom.js";
import { link } from "../lib/link.js";
import { say } from "../lib/words.js";

const SILENT_MS = 5000; // a photo sends one picture, so its socket is merely renewed this often

export function cameraView() {
  const image = el("img", { class: "camera", alt: say.cameraPicture, hidden: true, draggable: "false" });
  let feed = null;

  function take(jpeg, reply) {
    const old = image.src;
    image.onload = image.onerror = () => reply("shown");
    Object.assign(image, { src: URL.createObjectURL(jpeg), hidden: false });
    if (old) URL.revokeObjectURL(old);
  }

  function show(wanted) {
    feed?.close();
    feed = wanted ? link(() => "/api/v1/picture", { silentMs: SILENT_MS, onMessage: take }) : null;
    image.hidden = true;
  }
  return { image, show };
}
