// What this device's owner has chosen. A browser that refuses storage keeps them until the page is closed.

const KEY = "flickref-1";

function read() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return {};
  }
}

export const prefs = read();

export function prefer(changes) {
  Object.assign(prefs, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(prefs));
  } catch {
    // They hold for this visit.
  }
}
