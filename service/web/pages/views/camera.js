// The camera's picture, streamed only while it is shown.

import { el } from "../lib/dom.js";
import { fetchOk } from "../lib/polling.js";
import { openSocket } from "../lib/socket.js";
import { messages } from "../lib/text.js";

const TIMEOUT_MS = 5000; // a photo sends one picture, so its socket reconnects this often
const POLL_MS = 200;
const PATH = "/api/v1/picture";

const poll = async (signal) => [await (await fetchOk(PATH, signal)).blob()];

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
    if (Boolean(wanted) === Boolean(socket)) return;
    socket?.close();
    socket = wanted ? openSocket(() => PATH, { timeoutMs: TIMEOUT_MS, onMessage: showFrame, poll, pollMs: POLL_MS }) : null;
    image.hidden = true;
  }
  return { image, show };
}
