// Sends requests to the server. One that gets no answer is sent again unchanged, and the server applies it once.

const TIMEOUT_MS = 2500;
const RETRY_MS = 400;
const GIVE_UP_MS = 8000; // a "Stop" that arrived later than this would put the clock wrong

// A refusal. It has the `words` to show and, if it only asks first, the `confirm` token to send back.
export class Declined extends Error {
  constructor({ error, ...details }) {
    super(error);
    Object.assign(this, { reason: error }, details);
  }
}

// Returns a request's idempotency key, which the API calls `tap`. Plain http does not have `crypto.randomUUID`.
export const tapId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(16).padStart(8, "0")).join("");

async function attempt(method, path, body, timeoutMs) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  try {
    const content = body ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : {};
    const response = await fetch(`/api/v1${path}`, { method, signal: abort.signal, ...content });
    const json = response.headers.get("Content-Type") === "application/json" && response.status !== 204;
    const result = await (json ? response.json() : response.blob());
    if (response.ok) return result;
    throw json ? new Declined(result) : new Error(response.statusText);
  } finally {
    clearTimeout(timer);
  }
}

export async function fetchApi(method, path, body, timeoutMs = TIMEOUT_MS) {
  const deadline = performance.now() + GIVE_UP_MS;
  for (;;) {
    try {
      return await attempt(method, path, body, timeoutMs);
    } catch (error) {
      if (error instanceof Declined) throw error;
      if (performance.now() > deadline) throw new Declined({ error: "no_answer" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
