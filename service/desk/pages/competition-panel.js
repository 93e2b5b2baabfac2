// The Tournament panel: the matches to send next, the standings, the bracket and every round. And its line on the desk's page.

import { request } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, fillIfChanged } from "/pages/web/lib/dom.js";
import { group, hint, open } from "/pages/web/panels/panel.js";
import { openSetUp, settingsOf } from "./competition-set-up.js";
import { bracket, competitionWords, nameOf, names, roundName, standingsTable, tablesText } from "./competition-views.js";
import { proposalForm, waveTitle } from "./competition-proposal.js";
import { openResult } from "./result-panel.js";
import { groupTitle } from "./result-text.js";
import { openResults } from "./results.js";
import { isOrganiser } from "./sign-in.js";
import { deskMessages, roundSheetsLink, scoreText } from "./tie.js";
import { tournament } from "./tournament.js";

const awaited = ({ rounds }) => rounds.flatMap(({ matches, knock_out }) => matches.filter(({ pairing, score, winner }) => pairing && (knock_out ? winner === null : !score)));
const outdated = ({ rounds }) => rounds.flatMap(({ matches }) => matches.filter((match) => match.outdated));
const winnerText = (competition) => (competition.winner === null ? deskMessages.competition.over : format(deskMessages.wins, { team: nameOf(competition, competition.winner) }));

function matchRow(competition, match, tab) {
  const [home, away] = names(competition, match).map((name) => el("bdi", {}, name));
  const title = match.bye ? [home, `: ${deskMessages.competition.bye}`] : [home ?? "…", ` ${match.score ? scoreText(match.score) : "–"} `, away ?? "…"];
  const notes = [
    groupTitle(match.group),
    tablesText(match.tables),
    match.referee && format(deskMessages.refereeIs, { name: match.referee }),
    match.shoot_out_winner && format(deskMessages.shootOutWonBy, { name: nameOf(competition, match[match.shoot_out_winner]) }),
    match.tie && match.winner !== null && match.score.home === match.score.away && format(deskMessages.wins, { team: nameOf(competition, match.winner) }),
    match.walkover && deskMessages.competition.walkover,
  ];
  const back = () => openCompetition(tab);
  const edit = () => (match.tie ? openResults("", { tie: match.tie, back }) : openResult(match.pairing, back));
  const key = match.pairing && isOrganiser() && button(match.score ? deskMessages.correct : deskMessages.enter, edit);
  return el("li", { class: match.outdated && "differs" }, el("span", {}, el("strong", {}, title), el("small", {}, notes.filter(Boolean).join(" · "))), key);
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
  return [competition.groups.map((each) => standingsTable(competition, each, each.rows, note(each.rows))), hint(format(competitionWords(competition.settings.teams).tieBreaks, { criteria }))];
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
