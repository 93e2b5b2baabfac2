// Asks the server again and again. A request that was sent during an outage may hang, so the next does not wait for it.

const PATIENCE_MS = 700; // before the next request is sent beside one that has not been answered
const ABANDON_MS = 2400; // so that at most four are open, of the six connections that a browser allows

// `ask(signal)` makes one request. `onAnswer` gets the results in order, and never one older than the last.
// Returns a function that stops the polling.
export function startPolling(ask, everyMs, onAnswer, onFailure = () => {}) {
  let [timer, sent, answered] = [0, 0, 0];

  function schedule(ms) {
    clearTimeout(timer);
    timer = setTimeout(poll, ms);
  }

  async function poll() {
    const [number, abort] = [++sent, new AbortController()];
    const abandon = setTimeout(() => abort.abort(), ABANDON_MS);
    schedule(PATIENCE_MS);
    const [outcome] = await Promise.allSettled([ask(abort.signal)]);
    clearTimeout(abandon);
    if (number < answered) return;
    if (outcome.status === "rejected") return onFailure();
    answered = number;
    if (number === sent) schedule(everyMs);
    onAnswer(outcome.value);
  }

  poll();
  return () => [clearTimeout(timer), (answered = Infinity)];
}

// Returns the response to a GET, and throws unless it succeeded.
export async function fetchOk(path, signal) {
  const response = await fetch(path, { signal, cache: "no-store" });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}
