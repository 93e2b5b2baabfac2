// Loads message catalogues and fills in their messages. service/wording/catalogue.py describes the format.

import { prefs } from "./prefs.js";

export const LANGUAGES = JSON.parse(document.documentElement.dataset.languages); // each one's code, and its name for itself

// Returns the language that the address asks for, or else the one chosen on this device, or else the server's.
export const chooseLanguage = (serverLanguage) =>
  [new URLSearchParams(location.search).get("lang"), prefs.language, serverLanguage].find((code) => Object.hasOwn(LANGUAGES, code ?? ""));

export const otherLanguages = (language) => Object.keys(LANGUAGES).filter((code) => code !== language);

// `app` is "web", "desk" or "calciotto".
export const loadCatalogue = async (app, language) => (await fetch(`/pages/${app}/locales/${language}.json`)).json();

// Fills in a message's placeholders. If it has plural forms, `values.count` chooses one by the rules of the page's language.
export function format(message, values) {
  const pluralForm = () => message[new Intl.PluralRules(document.documentElement.lang).select(values.count)] ?? message.other;
  return (typeof message === "string" ? message : pluralForm()).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
