// This device's preferences, in localStorage. If the browser refuses storage, they last until the page is closed.

const KEY = "flickref-1";

function read() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return {};
  }
}

export const prefs = read();

export function savePrefs(changes) {
  Object.assign(prefs, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(prefs));
  } catch {
    // Storage is refused: they stay in memory.
  }
}
