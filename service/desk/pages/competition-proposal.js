// The form that sends the competition's next matches, in which the organiser can change tables, referees and line-ups.

import { toast } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { messages, TEAMS, today } from "/pages/web/lib/text.js";
import { close, form, group, hint, submit } from "/pages/web/panels/panel.js";
import { competitionWords, nameOf, names, roundName } from "./competition-views.js";
import { problemArea } from "./problem-area.js";
import { groupTitle } from "./result-text.js";
import { isOrganiser } from "./sign-in.js";
import { deskMessages } from "./tie.js";

const edits = new Map(); // what the organiser has typed, by game, until it is sent

export function waveTitle(competition) {
  const { round, wave, waves } = competition.proposal;
  return [roundName(competition, round), waves > 1 && format(deskMessages.competition.waveOf, { number: wave, total: waves })].filter(Boolean).join(" · ");
}

export function proposalForm(competition) {
  const [{ round, games }, { teams }] = [competition.proposal, competition.settings];
  const { knock_out, matches } = competition.rounds[round];
  const [problem, words] = [problemArea(), competitionWords(teams)];
  const gamesAt = (place) => games.filter((game) => game.place === place); // four in a team match, and otherwise one
  const proposed = [...new Set(games.map(({ place }) => place))].map(gamesAt);
  const keyOf = (game) => [competition.settings.id, round, game.place, matches[game.place].home, matches[game.place].away, gamesAt(game.place).indexOf(game)].join();
  const edited = (game) => ({ ...game, ...edits.get(keyOf(game)) });
  const input = (game, name, attributes) => el("input", { value: edited(game)[name], autocomplete: "off", disabled: !isOrganiser(), oninput: ({ target }) => edits.set(keyOf(game), { ...edits.get(keyOf(game)), [name]: target.value }), ...attributes });
  const tableInput = (game) => input(game, "table", { type: "number", min: 1, max: 128, "aria-label": deskMessages.table });

  function lineUp(game, n) {
    const label = (team) => `${nameOf(competition, matches[game.place][team])} (${n + 1})`;
    return el("div", {}, tableInput(game), TEAMS.map((team) => input(game, `${team}_player`, { maxlength: 60, placeholder: label(team), "aria-label": label(team) })));
  }
  function row(own) {
    const [[first], match] = [own, matches[own[0].place]];
    const notes = [groupTitle(match.group), !first.ready && words.waits].filter(Boolean).join(" · ");
    const title = el("span", {}, el("strong", {}, names(competition, match).join(" – ")), el("small", {}, notes));
    const referee = input(first, "referee", { maxlength: 60, placeholder: messages.referee, "aria-label": messages.referee });
    return el("li", { class: !first.ready && "waits" }, teams ? [title, referee, el("div", { class: "pairings" }, own.map(lineUp))] : [tableInput(first), title, referee]);
  }
  function sentGame(game) {
    const [{ place, table, home_player, away_player }, { referee }] = [edited(game), edited(gamesAt(game.place)[0])];
    return { place, table: Number(table), referee, home_player, away_player, home: matches[place].home, away: matches[place].away };
  }
  async function send(cut_short) {
    const moved = (game) => Number(edited(game).table) !== game.table;
    const chosen = proposed.filter((own) => own.every((game) => edited(game).table) && (own[0].ready || own.some(moved))).flat();
    if (!chosen.length) return problem.show(words.noneReady);
    const wave = { tap: tapId(), round, name: knock_out ? roundName(competition, round) : null, date: today(), games: chosen.map(sentGame), cut_short };
    if (!(await problem.attempt("POST", "/competition/waves", wave, { unfinished: () => button(deskMessages.cutShort, () => send(true)) }))) return;
    for (const game of chosen) edits.delete(keyOf(game));
    close();
    toast(format(deskMessages.sent, { count: chosen.length }));
  }
  const byes = matches.filter(({ bye }) => bye).flatMap((match) => names(competition, match));
  const headings = el("li", { class: "headings" }, [...(teams ? [] : [deskMessages.table]), "", messages.referee].map((text) => el("small", {}, text)));
  const list = el("ol", { class: `rows proposal ${teams ? "of-teams" : ""}` }, headings, proposed.map(row));
  return form(() => send(false), group(waveTitle(competition), list, byes.length > 0 && hint(format(deskMessages.byes, { names: byes.join(", ") }))), isOrganiser() && [hint(words.proposalHint), el("div", { class: "sending" }, problem.node, submit(deskMessages.send))]);
}
