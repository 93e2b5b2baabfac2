// A WebSocket that reconnects by itself. After a tablet has slept, a socket can look open and never deliver or close,
// so it also reconnects when no message has come for `timeoutMs`.

const RETRY_MS = 700;

// `path` is a function, because each new connection asks for the messages that the last one missed.
export function openSocket(path, { timeoutMs, onMessage, onLost = () => {} }) {
  let socket, timer;

  function disconnect() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function reconnect() {
    disconnect();
    onLost();
    timer = setTimeout(connect, RETRY_MS);
  }

  function resetTimeout() {
    clearTimeout(timer);
    timer = setTimeout(reconnect, timeoutMs);
  }

  function connect() {
    disconnect();
    const opened = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path()}`);
    opened.onclose = reconnect;
    opened.onmessage = (event) => {
      resetTimeout();
      onMessage(event.data, (reply) => opened.readyState === WebSocket.OPEN && opened.send(reply));
    };
    socket = opened;
    resetTimeout();
  }

  const listening = new AbortController();
  const connectIfVisible = () => document.hidden || connect();
  document.addEventListener("visibilitychange", connectIfVisible, { signal: listening.signal });
  window.addEventListener("pageshow", (event) => event.persisted && connectIfVisible(), { signal: listening.signal });
  connect();

  return {
    close() {
      listening.abort();
      disconnect();
    },
  };
}
