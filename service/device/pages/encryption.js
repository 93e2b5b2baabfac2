// Encrypts a claim and decrypts its card, as claim_routes.py expects. Plain http does not have WebCrypto's ciphers.

import { prefs, savePrefs } from "/pages/web/lib/prefs.js";
import { ask } from "./session.js";
import "./vendor/tweetnacl-1.0.3.min.js";

const { box, randomBytes } = self.nacl;

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));

// Returns this browser's keys. They are kept, so that the card can still be read after the page is loaded again.
function ownKeys() {
  if (!prefs.claimKey) savePrefs({ claimKey: toHex(randomBytes(box.secretKeyLength)) });
  return box.keyPair.fromSecretKey(fromHex(prefs.claimKey));
}

export async function sendEncrypted(method, form) {
  const [table, own, nonce] = [await ask("GET", "/device/claim"), ownKeys(), randomBytes(box.nonceLength)];
  const encrypted = box(new TextEncoder().encode(JSON.stringify(form)), nonce, fromHex(table.sender), own.secretKey);
  await ask(method, "/device/claim", { sender: toHex(own.publicKey), box: toHex(nonce) + toHex(encrypted) });
}

// Returns the table's PIN, key, network and card, or null if this browser is not the one that claimed it.
export async function claimedTable() {
  const table = await ask("GET", "/device/claim");
  if (!table.box) return null;
  const bytes = fromHex(table.box);
  const text = box.open(bytes.subarray(box.nonceLength), bytes.subarray(0, box.nonceLength), fromHex(table.sender), ownKeys().secretKey);
  return text && JSON.parse(new TextDecoder().decode(text));
}
