// The forms before the deal: the PIN, and the board size, base pack and sweepers, which the expansion does not fix.

import { el, field } from "/pages/web/lib/dom.js";
import { form } from "./card-forms.js";
import { messages, send, SIDES } from "./state.js";

const hint = (text) => el("p", { class: "hint" }, text);
const number = (min, max, value, required) => el("input", { type: "number", min, max, value, required });
let fields = null; // kept, so that a change of language loses nothing that was typed
let fieldsFor = null;

export function pinView() {
  const pin = el("input", { inputmode: "numeric", autocomplete: "off", required: true, maxlength: 20 });
  return form(() => send("/pair", () => ({ code: pin.value })), messages.enter, null, hint(messages.pinHint), field(messages.pin, pin));
}

export function setUpView(game) {
  const last = JSON.stringify([game?.board, game?.base]);
  if (fieldsFor !== last) {
    const [length, width] = [number(4, 40, game?.board.length, true), number(4, 26, game?.board.width, true)];
    fields = { length, width, base: el("textarea", { rows: 4 }, game?.base.join("\n")), home: number(0, 99), away: number(0, 99) };
    fieldsFor = last;
  }
  const setUp = () => ({
    length: Number(fields.length.value),
    width: Number(fields.width.value),
    base: fields.base.value.split("\n").filter((line) => line.trim()),
    starters: Object.fromEntries(SIDES.filter((side) => fields[side].value).map((side) => [side, Number(fields[side].value)])),
  });
  const pair = (...both) => el("div", { class: "actions" }, both);
  return form(
    () => send("/deal", () => ({ set_up: setUp() }), { settingUp: false }),
    messages.deal,
    game && { settingUp: false },
    el("h3", {}, messages.board),
    hint(messages.boardHint),
    pair(field(messages.length, fields.length), field(messages.width, fields.width)),
    el("h3", {}, messages.basePack),
    field(messages.baseHint, fields.base),
    el("h3", {}, messages.starter),
    hint(messages.starterHint),
    pair(...SIDES.map((side) => field(messages.sides[side], fields[side]))),
    game && el("p", { class: "ask" }, messages.replaces),
  );
}
