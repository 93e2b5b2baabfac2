// Requests to the table. One that gets no answer is sent again unchanged, and the table counts it once.

const TRY_MS = 2500;
const RETRY_MS = 400;
const GIVE_UP_MS = 8000; // a later "Stop" would put the clock wrong

export class Declined extends Error {
  constructor({ error, words }) {
    super(error);
    Object.assign(this, { reason: error, words });
  }
}

// Not `crypto.randomUUID`, which plain http does not have.
export const tapId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(16).padStart(8, "0")).join("");

async function attempt(method, path, body, tryMs) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), tryMs);
  try {
    const content = body ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : {};
    const response = await fetch(`/api/v1${path}`, { method, signal: abort.signal, ...content });
    const json = response.headers.get("Content-Type") === "application/json" && response.status !== 204;
    const answer = await (json ? response.json() : response.blob());
    if (response.ok) return answer;
    throw json ? new Declined(answer) : new Error(response.statusText);
  } finally {
    clearTimeout(timer);
  }
}

export async function ask(method, path, body, tryMs = TRY_MS) {
  const until = performance.now() + GIVE_UP_MS;
  for (;;) {
    try {
      return await attempt(method, path, body, tryMs);
    } catch (error) {
      if (error instanceof Declined) throw error;
      if (performance.now() > until) throw new Declined({ error: "no_answer" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
