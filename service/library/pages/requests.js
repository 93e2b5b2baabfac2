// Sends requests to the library. The page's language goes with each, since results come back in words.

const API = "/api/v1/library";
const TIMEOUT_MS = 15_000;

export class Refused extends Error {
  constructor({ error, words }) {
    super(error);
    Object.assign(this, { reason: error, words });
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Resolves to the answer. It throws `Refused` if the server refuses, and another error if no answer comes.
// A Blob is sent as it is. The time limit runs from the last byte that moved, so a slow network is not a broken one.
export function request(method, path, body, onProgress = () => {}) {
  return new Promise((resolve, reject) => {
    const sent = new XMLHttpRequest();
    let timer;
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => sent.abort(), TIMEOUT_MS);
    };
    const root = path.startsWith("/api/") ? "" : API;
    sent.open(method, `${root}${path}${path.includes("?") ? "&" : "?"}lang=${document.documentElement.lang}`);
    sent.responseType = "json";
    sent.upload.onprogress = ({ loaded }) => {
      watch();
      onProgress(loaded);
    };
    sent.onloadend = () => {
      clearTimeout(timer);
      if (sent.status >= 200 && sent.status < 300) resolve(sent.response);
      else reject(sent.response?.words ? new Refused(sent.response) : new Error("no answer"));
    };
    if (body && !(body instanceof Blob)) sent.setRequestHeader("Content-Type", "application/json");
    watch();
    sent.send(body instanceof Blob ? body : body && JSON.stringify(body));
  });
}

// Tries until the server answers, however long it is away. `onLost` is called for each try that fails.
export async function insist(attempt, onLost = () => {}) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refused) throw error;
      onLost();
      await pause(1000);
    }
  }
}
