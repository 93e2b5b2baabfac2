// Sends a file in chunks. After any break it asks the server how much arrived, and goes on from there.

import { Refused, insist, request } from "./requests.js";
import { tonight } from "./words.js";

const SAMPLE_BYTES = 65_536;
const CHUNK_BYTES = 2 * 1024 * 1024;

export const sending = new Map(); // by entry id: how far this page has got, and whether the server is lost

// Returns a key by which the same file is known when it is chosen again. A phone may give it a new name and date each time.
async function keyOf(file) {
  const hashes = [];
  for (const start of [0, Math.floor(file.size / 2), Math.max(file.size - SAMPLE_BYTES, 0)]) {
    const bytes = new Uint8Array(await file.slice(start, start + SAMPLE_BYTES).arrayBuffer());
    hashes.push(bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261) >>> 0); // FNV-1a; plain http has no SHA
  }
  return hashes.join("-");
}

// Reading the chunk first tells a file that the phone has withdrawn from a network that is down.
async function chunkOf(file, start) {
  try {
    return new Blob([await file.slice(start, start + CHUNK_BYTES).arrayBuffer()]);
  } catch {
    throw new Refused({ error: "withdrawn" });
  }
}

// Resolves to the entry once all of the file is there. `onChange` is called with it whenever the progress changes.
export async function upload(file, kind, details, onChange, onLost) {
  const form = { kind, name: file.name, size: file.size, key: await keyOf(file), date: tonight(), ...details };
  let entry = await insist(() => request("POST", "/entries", form), onLost);
  if (sending.has(entry.id)) return entry;
  const note = (bytes, lost = false) => {
    sending.set(entry.id, { share: bytes / file.size, lost });
    onChange(entry);
  };
  try {
    while (entry.state === "uploading") {
      const { id, received } = entry;
      note(received);
      try {
        entry = await request("PUT", `/entries/${id}/file?offset=${received}`, await chunkOf(file, received), (sent) => note(received + sent));
      } catch (error) {
        if (error instanceof Refused && error.reason !== "wrong_offset") throw error;
        entry = await insist(() => request("GET", `/entries/${id}`), () => note(received, true));
      }
    }
    return entry;
  } finally {
    sending.delete(entry.id);
  }
}

addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
