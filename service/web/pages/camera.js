// The camera's picture, fetched only while it is on show.

import { link } from "./link.js";

const SILENT_MS = 5000; // a photo sends one picture, so its socket is merely renewed this often

export function cameraView(image, button) {
  let feed = null;

  function show(jpeg, reply) {
    const old = image.src;
    image.onload = image.onerror = () => reply("shown");
    image.src = URL.createObjectURL(jpeg);
    image.hidden = false;
    if (old) URL.revokeObjectURL(old);
  }

  button.addEventListener("click", () => {
    feed?.close();
    feed = feed ? null : link("/api/v1/picture", { silentMs: SILENT_MS, onMessage: show });
    button.setAttribute("aria-pressed", String(Boolean(feed)));
    image.hidden = true;
  });
}
