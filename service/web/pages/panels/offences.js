// The list of offences, to search by name, sanction or clause.

import { request } from "../lib/actions.js";
import { button, choice, el, field, fill } from "../lib/dom.js";
import { language, messages } from "../lib/text.js";
import { openPlace } from "./place.js";

const COMMONEST = ["5.3.1", "12.2.1", "6.2.7", "5.2.1", "1.1.2", "1.1.3"]; // listed first; the rest are in the rulebook's order

const searchable = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("-", " ");

// `target` is as in decision-keys.js.
export function offenceList(target, team) {
  let [all, advantage] = [[], false];
  const list = el("div", { class: "keys wide" });
  const search = el("input", { type: "search", oninput: show });

  function key({ rule, words, sanction, needs_place }) {
    const decision = { type: "penalise", team, rule, advantage };
    const press = () => (needs_place && !advantage ? openPlace(target, decision) : target.give(decision));
    return button([el("small", {}, rule), el("span", {}, words[language], el("small", {}, sanction[language]))], press, { value: rule });
  }

  function show() {
    const terms = searchable(search.value).split(" ");
    const found = all.filter(({ rule, words, sanction }) => terms.every((term) => searchable(`${rule} ${words[language]} ${sanction[language]}`).includes(term)));
    list.dataset.empty = messages.noSuchOffence;
    fill(list, found.map(key));
  }

  const rank = ({ rule }) => [...COMMONEST, rule].indexOf(rule);
  request("GET", "/offences").then((answer) => answer && show((all = answer.sort((a, b) => rank(a) - rank(b)))));
  const how = choice(messages.offence, { no: messages.stopPlay, yes: messages.decisions.advantage }, "no", (value) => show((advantage = value === "yes")));
  return [el("div", { class: "row" }, field(messages.findOffence, search), how), list];
}
