// Lets the browser's Back close what covers the page, such as a panel, instead of leaving the page.
//
// The history has an entry for each depth of covers. It is added as the cover opens, since Chrome's Back skips one that
// no tap led to. It stays when a key closes the cover, because going back is asynchronous and could overtake the next
// cover. Back then passes over it.

const closers = []; // of the open covers, the topmost last
let depth = history.state?.covers ?? 0;

// Has Back and Escape call `close`. Returns a function to call once the cover has closed, by whatever means.
export function closeOnBack(close) {
  closers.push(close);
  if (!history.state) history.replaceState({ covers: 0 }, "");
  for (depth = history.state.covers; depth < closers.length; ) history.pushState({ covers: ++depth }, "");
  return () => closers.includes(close) && closers.splice(closers.indexOf(close), 1);
}

window.addEventListener("popstate", ({ state }) => {
  const wentBack = state?.covers < depth;
  depth = state?.covers ?? 0;
  if (!wentBack) return;
  if (closers.length <= depth) return history.back();
  for (const close of closers.slice(depth).reverse()) close();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closers.at(-1)?.());
