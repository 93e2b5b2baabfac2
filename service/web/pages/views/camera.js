// The camera's picture, streamed only while it is shown.

import { el } from "../lib/dom.js";
import { openSocket } from "../lib/socket.js";
import { messages } from "../lib/text.js";

const TIMEOUT_MS = 5000; // a photo sends one picture, so its socket reconnects this often

export function cameraView() {
  const image = el("img", { class: "camera", alt: messages.cameraPicture, hidden: true, draggable: "false" });
  let socket = null;

  function showFrame(jpeg, reply) {
    const old = image.src;
    image.onload = image.onerror = () => reply("shown");
    Object.assign(image, { src: URL.createObjectURL(jpeg), hidden: false });
    if (old) URL.revokeObjectURL(old);
  }

  function show(wanted) {
    socket?.close();
    socket = wanted ? openSocket(() => "/api/v1/picture", { timeoutMs: TIMEOUT_MS, onMessage: showFrame }) : null;
    image.hidden = true;
  }
  return { image, show };
}
