// The Tournament panel: the matches to send next, the standings, the bracket and every round. And its line on the desk's page.

import { request, toast } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, fillIfChanged } from "/pages/web/lib/dom.js";
import { messages, today } from "/pages/web/lib/text.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { openSetUp, settingsOf } from "./competition-set-up.js";
import { bracket, nameOf, roundName, standingsTable } from "./competition-views.js";
import { problemArea } from "./problem-area.js";
import { openResult } from "./result-panel.js";
import { groupTitle } from "./result-text.js";
import { isOrganiser } from "./sign-in.js";
import { deskMessages, roundSheetsLink, scoreText } from "./tie.js";
import { tournament } from "./tournament.js";

const edits = new Map(); // the tables and referees that the organiser has typed, by match, until they are sent

const awaited = ({ rounds }) => rounds.flatMap(({ matches, knock_out }) => matches.filter(({ pairing, score, winner }) => pairing && (knock_out ? winner === null : !score)));
const outdated = ({ rounds }) => rounds.flatMap(({ matches }) => matches.filter((match) => match.outdated));
const names = (competition, match) => [match.home, match.away].filter((id) => id !== null).map((id) => nameOf(competition, id));
const winnerText = (competition) => (competition.winner === null ? deskMessages.competition.over : format(deskMessages.wins, { team: nameOf(competition, competition.winner) }));

function waveTitle(competition) {
  const { round, wave, waves } = competition.proposal;
  return [roundName(competition, round), waves > 1 && format(deskMessages.competition.waveOf, { number: wave, total: waves })].filter(Boolean).join(" · ");
}

function matchRow(competition, match, tab) {
  const [home, away] = names(competition, match).map((name) => el("bdi", {}, name));
  const title = match.bye ? [home, `: ${deskMessages.competition.bye}`] : [home ?? "…", ` ${match.score ? scoreText(match.score) : "–"} `, away ?? "…"];
  const notes = [
    groupTitle(match.group),
    match.table && format(messages.table, { number: match.table }),
    match.referee && format(deskMessages.refereeIs, { name: match.referee }),
    match.shoot_out_winner && format(deskMessages.shootOutWonBy, { name: nameOf(competition, match[match.shoot_out_winner]) }),
    match.walkover && deskMessages.competition.walkover,
  ];
  const key = match.pairing && isOrganiser() && button(match.score ? deskMessages.correct : deskMessages.enter, () => openResult(match.pairing, () => openCompetition(tab)));
  return el("li", { class: match.outdated && "differs" }, el("span", {}, el("strong", {}, title), el("small", {}, notes.filter(Boolean).join(" · "))), key);
}

function proposalForm(competition) {
  const { round, games } = competition.proposal;
  const { knock_out, matches } = competition.rounds[round];
  const problem = problemArea();
  const keyOf = ({ place }) => [round, place, matches[place].home, matches[place].away].join();
  const edited = (game) => ({ ...game, ...edits.get(keyOf(game)) });
  const input = (game, name, attributes) => el("input", { value: edited(game)[name], autocomplete: "off", disabled: !isOrganiser(), oninput: ({ target }) => edits.set(keyOf(game), { ...edits.get(keyOf(game)), [name]: target.value }), ...attributes });
  const row = (game) => {
    const match = matches[game.place];
    const notes = [groupTitle(match.group), !game.ready && deskMessages.competition.waits].filter(Boolean).join(" · ");
    const table = input(game, "table", { type: "number", min: 1, max: 128, "aria-label": deskMessages.table });
    const referee = input(game, "referee", { maxlength: 60, placeholder: messages.referee, "aria-label": messages.referee });
    return el("li", { class: !game.ready && "waits" }, table, el("span", {}, el("strong", {}, names(competition, match).join(" – ")), el("small", {}, notes)), referee);
  };
  async function send(cut_short) {
    const chosen = games.filter((game) => edited(game).table && (game.ready || Number(edited(game).table) !== game.table)).map(edited);
    if (!chosen.length) return problem.show(deskMessages.competition.noneReady);
    const wave = { tap: tapId(), round, name: knock_out ? roundName(competition, round) : null, date: today(), cut_short };
    wave.games = chosen.map(({ place, table, referee }) => ({ place, table: Number(table), referee, home: matches[place].home, away: matches[place].away }));
    if (!(await problem.attempt("POST", "/competition/waves", wave, { unfinished: () => button(deskMessages.cutShort, () => send(true)) }))) return;
    edits.clear();
    close();
    toast(format(deskMessages.sent, { count: chosen.length }));
  }
  const byes = matches.filter(({ bye }) => bye).flatMap((match) => names(competition, match));
  const list = el("ol", { class: "rows proposal" }, el("li", { class: "headings" }, [deskMessages.table, "", messages.referee].map((text) => el("small", {}, text))), games.map(row));
  return form(() => send(false), group(waveTitle(competition), list, byes.length > 0 && hint(format(deskMessages.byes, { names: byes.join(", ") }))), isOrganiser() && [hint(deskMessages.competition.proposalHint), el("div", { class: "sending" }, problem.node, submit(deskMessages.send))]);
}

function outdatedNotice(competition) {
  const matches = outdated(competition).map((match) => names(competition, match).join(" – "));
  const again = isOrganiser() && button(deskMessages.competition.pairAgain, () => request("POST", "/competition/pair-again"));
  return matches.length > 0 && el("div", { class: "problem" }, el("div", { class: "notice" }, el("span", {}, format(deskMessages.competition.outdated, { matches: matches.join("; ") })), again));
}

function nextTab(competition) {
  const waiting = awaited(competition);
  const results = waiting.length > 0 && group(format(deskMessages.competition.awaited, { count: waiting.length }), el("ol", { class: "rows" }, waiting.map((match) => matchRow(competition, match, "next"))));
  return [competition.current === null && el("p", { class: "notice good" }, winnerText(competition)), results, competition.proposal && proposalForm(competition)];
}

function standingsTab(competition) {
  const settled = competition.rounds.every(({ knock_out, matches }) => knock_out || (matches.length && matches.every(({ score, bye, walkover }) => score || bye || walkover)));
  // Players whom only the seeding parts may play off, or draw lots. The key records that the lower one won.
  function promote(rows, row) {
    const parted = (n) => !["seed", "play_off"].includes(rows[n]?.ahead_by);
    let [first, last] = [rows.indexOf(row), rows.indexOf(row)];
    while (!parted(first - 1)) first -= 1;
    while (!parted(last)) last += 1;
    const order = rows.slice(first, last + 1).map(({ player }) => player); // those who are level
    order.splice(order.indexOf(row.player) - 1, 0, ...order.splice(order.indexOf(row.player), 1));
    const play_off = [...competition.settings.play_off.filter((player) => !order.includes(player)), ...order];
    request("PUT", "/competition", { ...settingsOf(competition), play_off, tap: tapId() });
  }
  const note = (rows) => (row) => [
    row.played > 0 && row.ahead_by && row.ahead_by !== "points" && el("small", {}, format(deskMessages.competition.aheadBy, { criterion: deskMessages.competition.criteria[row.ahead_by] })),
    settled && isOrganiser() && ["seed", "play_off"].includes(rows[rows.indexOf(row) - 1]?.ahead_by) && button(deskMessages.competition.wonPlayOff, () => promote(rows, row)),
  ];
  const criteria = competition.criteria.map((criterion) => deskMessages.competition.criteria[criterion]).join(", ");
  return [competition.groups.map((each) => standingsTable(competition, each, each.rows, note(each.rows))), hint(format(deskMessages.competition.tieBreaks, { criteria }))];
}

const bracketTab = (competition) => el("div", { class: "cells" }, bracket(competition, competition.rounds.findIndex(({ knock_out }) => knock_out)));

function roundsTab(competition) {
  return competition.rounds.map(({ knock_out, matches }, number) => {
    const [known, sent] = [matches.filter(({ home, away }) => home !== null || away !== null), matches.find(({ pairing }) => pairing)];
    const head = el("header", {}, el("h2", {}, roundName(competition, number)), sent && roundSheetsLink(knock_out ? roundName(competition, number) : String(number + 1), sent.pairing));
    return known.length > 0 && el("section", { class: "group" }, head, el("ol", { class: "rows" }, known.map((match) => matchRow(competition, match, "rounds"))));
  });
}

const TABS = { next: nextTab, standings: standingsTab, bracket: bracketTab, rounds: roundsTab };

function show(tab) {
  const has = { standings: ({ groups }) => groups.length > 0, bracket: ({ rounds }) => rounds.at(-1).knock_out };
  const body = el("div", { class: "group competition" });
  function build(competition) {
    const offered = Object.entries(deskMessages.competition.tabs).filter(([name]) => has[name]?.(competition) ?? true);
    const chosen = offered.some(([name]) => name === tab) ? tab : "next";
    const tabs = choice(deskMessages.competition.title, Object.fromEntries(offered), chosen, (name) => draw((tab = name)));
    return [el("div", { class: "row" }, tabs, isOrganiser() && button(`${deskMessages.competition.setUp}…`, () => openSetUp(show))), outdatedNotice(competition), TABS[chosen](competition)].flat(3);
  }
  const draw = () => fillIfChanged(body, [tab, tournament.edition], () => (tournament.competition ? build(tournament.competition) : hint(deskMessages.competition.none)));
  open("competition", deskMessages.competition.title, ({ watch }) => (watch(draw), body));
}

export const openCompetition = (tab) => (tournament.competition || !isOrganiser() ? show(tab) : openSetUp(() => show("standings")));

// Returns the line above the tables that says what the competition needs next.
export function competitionStrip() {
  const node = el("div", { id: "next-up" });
  function build(competition) {
    const [waiting, ready] = [awaited(competition).length, competition.proposal?.games.filter((game) => game.ready).length];
    const key = (label, primary) => button(label, () => openCompetition("next"), { class: primary && "primary" });
    return [
      el("strong", {}, competition.settings.name ?? deskMessages.competition.title),
      competition.current === null && el("span", { class: "winner" }, winnerText(competition)),
      waiting > 0 && key(format(deskMessages.competition.awaited, { count: waiting })),
      ready > 0 && key(format(deskMessages.waitingFor, { names: waveTitle(competition) }), !waiting),
      outdated(competition).length > 0 && button(deskMessages.competition.checkKnockOut, () => openCompetition("bracket"), { class: "differs" }),
    ];
  }
  return { node, draw: () => fillIfChanged(node, tournament.edition, () => tournament.competition && build(tournament.competition)) };
}
