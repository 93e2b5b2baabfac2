// Loads the page's language and messages.

import { chooseLanguage, format, loadCatalogue } from "../web/lib/catalogue.js";
import { insist, request } from "./requests.js";

export const access = await insist(() => request("GET", "/access"));
export const language = chooseLanguage(access.language);
export const messages = await loadCatalogue("library", language);
document.documentElement.lang = language;
document.title = `${messages.title} · flickref`;

export const troubleText = (error) => error.words?.[language] ?? messages.noAnswer;
export const reportAddress = (entry) => `/library/${entry.id}?lang=${language}`;

export function sizeText(bytes) {
  const [size, unit] = bytes < 1e9 ? [bytes / 1e6, "MB"] : [bytes / 1e9, "GB"];
  return `${size.toLocaleString(language, { maximumFractionDigits: size < 100 ? 1 : 0 })}\u00a0${unit}`;
}

export const shareText = (message, share) => format(message, { percent: Math.floor(100 * (share ?? 0)) });

// Returns the date of the club night by this device's clock, since a Pi may not know it. A night lasts until 5 am.
export function tonight() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000 - 5 * 3_600_000).toISOString().slice(0, 10);
}

export const dateText = (iso) => new Date(`${iso}T12:00`).toLocaleDateString(language, { dateStyle: "full" });
