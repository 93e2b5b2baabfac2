// A WebSocket that reconnects by itself, and polls while it does not deliver.
//
// After a tablet has slept, a socket can look open and never deliver or close, so silence counts as a failure too.
// A browser delays each new socket by seconds once many have failed, so none is tried until a poll has been answered.

import { fetchOk, startPolling } from "./polling.js";

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 30_000]; // between sockets that fail although polls are answered
const SLOW_START_MS = 800; // a first socket that has sent nothing by now may never open

const probe = (signal) => fetchOk("/pages/web/icon.svg", signal).then(() => []);

// `path` is a function, because each new connection asks for the messages that the last one missed.
// `poll(signal)` returns a list of the messages that the socket would send. Without it, the page waits for a socket.
export function openSocket(path, { timeoutMs, onMessage, onLost = () => {}, poll = null, pollMs = 500 }) {
  let socket, silence, slowStart, stopPolling;
  let [retryMs, retryAt] = [FIRST_RETRY_MS, 0];

  function disconnect() {
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function endPolling() {
    clearTimeout(slowStart);
    stopPolling?.();
    stopPolling = null;
  }

  function resetTimeout() {
    clearTimeout(silence);
    silence = setTimeout(() => [onLost(), fallBack()], timeoutMs);
  }

  function receivePolled(messages) {
    if (poll) resetTimeout();
    for (const message of messages) onMessage(message, () => {});
    if (!socket && performance.now() >= retryAt) connect();
  }

  function pollFailed() {
    [retryMs, retryAt] = [FIRST_RETRY_MS, 0];
    onLost();
  }

  const beginPolling = () => (stopPolling ??= startPolling(poll ?? probe, pollMs, receivePolled, pollFailed));

  function fallBack() {
    disconnect();
    if (!poll) onLost();
    beginPolling();
  }

  function connect() {
    disconnect();
    [retryAt, retryMs] = [performance.now() + retryMs, Math.min(2 * retryMs, poll ? LAST_RETRY_MS : timeoutMs)];
    if (!poll) resetTimeout();
    try {
      socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path()}`);
    } catch {
      return fallBack(); // a browser that forbids the socket may throw at once
    }
    const opened = socket;
    opened.onclose = fallBack;
    opened.onmessage = (event) => {
      retryMs = FIRST_RETRY_MS;
      endPolling();
      resetTimeout();
      onMessage(event.data, (reply) => opened.readyState === WebSocket.OPEN && opened.send(reply));
    };
  }

  function start() {
    clearTimeout(slowStart);
    slowStart = setTimeout(beginPolling, SLOW_START_MS);
    resetTimeout();
    connect();
  }

  const listening = new AbortController();
  const startIfVisible = () => document.hidden || start();
  document.addEventListener("visibilitychange", startIfVisible, { signal: listening.signal });
  window.addEventListener("pageshow", (event) => event.persisted && startIfVisible(), { signal: listening.signal });
  start();

  return {
    close() {
      listening.abort();
      clearTimeout(silence);
      endPolling();
      disconnect();
    },
  };
}
