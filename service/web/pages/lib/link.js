// A WebSocket that keeps itself open. A sleeping tablet can leave one that looks open and never delivers or closes,
// so silence counts as a loss too.

const RETRY_MS = 700;

// `path` is a function, since a new socket asks for what the last one missed.
export function link(path, { silentMs, onMessage, onLost = () => {} }) {
  let socket, timer;

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function lose() {
    hangUp();
    onLost();
    timer = setTimeout(dial, RETRY_MS);
  }

  function expectMore() {
    clearTimeout(timer);
    timer = setTimeout(lose, silentMs);
  }

  function dial() {
    hangUp();
    const mine = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path()}`);
    mine.onclose = lose;
    mine.onmessage = (event) => {
      expectMore();
      onMessage(event.data, (reply) => mine.readyState === WebSocket.OPEN && mine.send(reply));
    };
    socket = mine;
    expectMore();
  }

  const listening = new AbortController();
  const wake = () => document.hidden || dial();
  document.addEventListener("visibilitychange", wake, { signal: listening.signal });
  window.addEventListener("pageshow", (event) => event.persisted && wake(), { signal: listening.signal });
  dial();

  return {
    close() {
      listening.abort();
      hangUp();
    },
  };
}
