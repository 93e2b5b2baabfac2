// Lets the browser's Back close what covers the page, such as a panel, instead of leaving the page.
//
// All covers share one entry in the history. It stays when a key closes them, because going back is asynchronous and
// could overtake the next cover. Back then passes over it.

const closers = []; // of the open covers, the topmost last

function addHistoryEntry() {
  if (history.state?.cover === "open") return;
  history.replaceState({ cover: "closed" }, "");
  history.pushState({ cover: "open" }, "");
}

// Has Back and Escape call `close`. Returns a function to call once the cover has closed, by whatever means.
export function closeOnBack(close) {
  closers.push(close);
  addHistoryEntry();
  return () => closers.includes(close) && closers.splice(closers.indexOf(close), 1);
}

window.addEventListener("popstate", ({ state }) => {
  if (state?.cover !== "closed") return;
  if (!closers.length) return history.back();
  closers.at(-1)();
  if (closers.length) addHistoryEntry();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closers.at(-1)?.());
