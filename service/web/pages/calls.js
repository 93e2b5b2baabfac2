// The list of calls, and the banner for the newest. The server always sends the whole list, so a page that was away
// misses nothing, and each call's number keeps it from being announced twice.

const BANNER_MS = { yes: 4000, close: 8000 };
const SHOOTABLE_MS = 2000;

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function clock(t) {
  const tenths = Math.round(Math.max(t, 0) * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function marked(node, { kind, verdict }) {
  Object.assign(node.dataset, { kind, verdict });
  return node;
}

function row(call) {
  const note = call.verdict === "close" ? `Referred · ${call.rule}` : call.rule;
  const parts = [element("time", "", clock(call.t)), element("span", "text", call.text), element("small", "", note)];
  return marked(element("li", "", ...parts), call);
}

export function callsView(list, banner) {
  let playing = null;
  let newest = 0;
  let timer;

  function announce(call) {
    const stoppageOnShow = !banner.hidden && banner.dataset.kind !== "shootable";
    if (call.kind === "shootable" && stoppageOnShow) return;
    marked(banner, call).textContent = call.text;
    banner.hidden = false;
    clearTimeout(timer);
    const brief = call.kind === "shootable" && call.verdict === "yes";
    timer = setTimeout(() => (banner.hidden = true), brief ? SHOOTABLE_MS : BANNER_MS[call.verdict]);
  }

  return (message) => {
    const justOpened = playing === null; // what came before the page was opened is no news
    if (message.playing !== playing) {
      [playing, newest, banner.hidden] = [message.playing, 0, true];
      list.replaceChildren();
    }
    for (const call of message.calls.filter(({ number }) => number > newest)) {
      newest = call.number;
      list.prepend(row(call));
      if (!justOpened) announce(call);
    }
    while (list.children.length > message.calls.length) list.lastChild.remove();
  };
}
