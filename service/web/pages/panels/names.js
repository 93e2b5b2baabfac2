// The fields for what the score sheet names: the teams, the competition, the round and the referee.

import { request, toast } from "../lib/actions.js";
import { el, field } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { messages, TEAMS, today } from "../lib/text.js";
import { teamMark } from "../views/score.js";
import { form, submit } from "./panel.js";

// Returns the fields as two rows, and a function that reads them as the API's fields. The teams start as `names`.
export function nameFields(names) {
  const input = (name, value, placeholder) => el("input", { name, value, placeholder, maxlength: 60, autocomplete: "off" });
  const teams = TEAMS.map((team) => field([teamMark(team), messages.teams[team]], input(team, names[team], messages.teams[team])));
  const details = Object.entries(messages.matchDetails).map(([name, label]) => field(label, input(name, live.match[name])));
  const inputs = [...teams, ...details].map((each) => each.querySelector("input"));
  return {
    rows: [teams, details].map((fields) => el("div", { class: "row" }, fields)),
    values: () => Object.fromEntries(inputs.map(({ name, value }) => [name, value])),
  };
}

// Returns a form that corrects the present match's names.
export function namesForm(afterSaving = () => {}) {
  const [{ id }, { rows, values }] = [live.match, nameFields(live.match.names)];
  async function save() {
    if (!(await request("PUT", `/matches/${id}/names`, { ...values(), date: today() }))) return;
    afterSaving();
    toast(messages.saved);
  }
  return form(save, rows, submit(messages.save));
}
