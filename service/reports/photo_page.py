"""The page of a photo: one headline answer, and the others a tap away.

It does without the template engine, which would take a share of a photo's few seconds.
"""

from __future__ import annotations

from html import escape

from rules.values.judgement import Doubt, Judgement, Limit, Verdict
from rules.values.position import Team
from service.reports.calibration_summary import CalibrationFacts, warning_texts
from service.reports.dispute import OVERVIEW, AnswerRecord, PhotoRecord, PieceOnPicture, ViewRecord
from service.reports.page_files import PageFiles
from service.reports.teams import css_colour, shown_names, telling_colours
from service.reports.words import Words

RULES = {"shootable": "7.1.2", "in_goal": "7.1.1", "out": "4.3.2", "offside": "12.1", "distance": "2.4.1"}
ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
ASKED_ON_THE_PAGE = "Which team defends which end is a guess"
NOTABLE_MM = 5.0


def photo_page(record: PhotoRecord, files: PageFiles, words: Words) -> str:
    return _PhotoPage(record, files, words).html()


def headline(record: PhotoRecord, words: Words) -> str:
    """Return the answer to the likeliest dispute, as the photo was judged."""
    return _PhotoPage(record, PageFiles({}), words).heading(record["views"][0]["answers"][0])


class _PhotoPage:
    def __init__(self, record: PhotoRecord, files: PageFiles, words: Words) -> None:
        self._record, self._files, self._words = record, files, words
        self._names = shown_names(record["names"], record["colours"], words)
        self._figures = {figure["id"]: figure for figure in record["figures"]}
        self._embedded: set[str] = set()

    def html(self) -> str:
        record, files, words = self._record, self._files, self._words
        colours = "; ".join(f"--{team}: {css_colour(colour)}" for team, colour in record["colours"].items())
        facts = CalibrationFacts(**record["calibration"]).rows(words)
        warnings = [warning for warning in record["warnings"] if not warning.startswith(ASKED_ON_THE_PAGE)]
        warnings = warning_texts(warnings, words, with_options=not files.api)
        again = f'<a class="button" href="/library?lang={words.language}">{self._say("dispute.another")}</a>'
        return f"""{files.head(words.language, record["name"], "report.css", "dispute.css")}
<body>{files.masthead(record["name"], words)}
<main id="dispute" {files.style}="{colours}">
<div id="views">{"".join(self._view(view, number) for number, view in enumerate(record["views"]))}</div>
<section class="table"><figure id="table"><img src="{files.source(OVERVIEW)}" alt="{self._say("calibration.picture")}">
{"".join(self._marker(piece, "") for piece in record["figures"])}
{"".join(self._marker(ball, str(number)) for number, ball in enumerate(record["balls"]))}
</figure><p class="small" id="hint" hidden>{self._say("dispute.tap")}</p></section>
{again * bool(files.api)}
<section class="measured"><details><summary>{self._say("calibration.title")}</summary>
<dl>{"".join(f"<dt>{escape(term)}</dt><dd>{escape(fact)}</dd>" for term, fact in facts.items())}</dl>
<p class="small">{self._say("calibration.check")} {self._say("dispute.composed")}</p></details>
<ul class="warnings">{"".join(f"<li>{escape(each)}</li>" for each in warnings)}</ul>
</section></main>
<footer>{self._say("footer")}</footer>{files.scripts("dispute.js")}</body></html>
"""

    def heading(self, answer: AnswerRecord) -> str:
        figure = self._figures.get(answer["piece"])
        team = self._names[Team(figure["team"])] if figure and figure["team"] else self._words("dispute.unknownTeam")
        return self._words(f"dispute.{answer['question']}.{answer['judgement']['verdict']}", team=team)

    def _say(self, key: str, **values: object) -> str:
        return escape(self._words(key, **values))

    def _view(self, view: ViewRecord, number: int) -> str:
        answers, ways = view["answers"], [each for each in self._record["views"] if each["ball"] == view["ball"]][1:]
        # The question comes first if its answer would change the headline.
        urgent = view["home_attacks"] is None and any(way["answers"][0] != answers[0] for way in ways)
        before = self._which_ball(view) + self._which_way(view, ways) * urgent
        after = self._which_way(view, ways) * (not urgent)
        cards = "".join(self._answer(answer, view) for answer in answers)
        ball = "" if view["ball"] is None else view["ball"]
        state = f'data-ball="{ball}" data-way="{view["home_attacks"] or ""}"{" hidden" * bool(number)}'
        return f'<div class="view" {state}>{before}{cards}{after}</div>'

    def _which_ball(self, view: ViewRecord) -> str:
        if self._record["views"][0]["ball"] is not None or not self._record["balls"]:
            return ""
        keys = [
            f'<button name="ball" value="{number}" aria-pressed="{str(number == view["ball"]).lower()}">'
            f"{number + 1}</button>"
            for number in range(len(self._record["balls"]))
        ]
        return self._question("dispute.whichBall", keys)

    def _which_way(self, view: ViewRecord, ways: list[ViewRecord]) -> str:
        keys = [
            f'<button name="way" value="{side}" aria-pressed="{str(side == view["home_attacks"]).lower()}">'
            f"{ARROWS[side]} {self._say(f'dispute.sides.{side}')}</button>"
            for way in ways
            if (side := way["home_attacks"])
        ]
        by_colour = Team.HOME in telling_colours(self._record["colours"])
        return self._question("dispute.whichWay" if by_colour else "dispute.whichWayRinged", keys) if keys else ""

    def _question(self, key: str, keys: list[str]) -> str:
        ring = "<i></i>" * (key == "dispute.whichWay")
        text = self._say(key, team=self._names[Team.HOME])
        return f'<section class="question"><p class="side home">{ring}{text}</p>{"".join(keys)}</section>'

    def _remarks(self, answer: AnswerRecord, view: ViewRecord) -> list[str]:
        verdict = answer["judgement"]["verdict"]
        remarks = [self._say("dispute.nearer")] * (verdict == Verdict.CLOSE)
        if answer["question"] != "offside":
            return remarks
        if verdict == Verdict.NO and view["home_attacks"] is None and answer["judgement"]["margin_mm"] is not None:
            remarks.append(self._say("dispute.eitherWay"))
        # One figure's "onside" must not pass for the answer on all of them.
        others = [
            each["judgement"]["verdict"]
            for each in view["answers"]
            if each["question"] == "offside" and each is not answer
        ]
        if count := others.count(Verdict.YES):
            remarks.append(self._say("dispute.othersOffside", count=count))
        elif {verdict, *others} == {Verdict.NO}:
            remarks.append(self._say("dispute.noneOffside"))
        return remarks

    def _answer(self, answer: AnswerRecord, view: ViewRecord) -> str:
        first = answer is view["answers"][0]
        judgement, rule = _judgement(answer), RULES[answer["question"]]
        detail = self._words.measurement(judgement, distance=answer["question"] == "distance")
        margin_mm = judgement.margin_mm
        notable = answer["piece"] == "ball" or (answer["question"] == "offside" and judgement.verdict is Verdict.YES)
        notable = notable or (margin_mm is not None and abs(margin_mm) < NOTABLE_MM)
        advice = "".join(f'<p class="small">{remark}</p>' for remark in self._remarks(answer, view))
        return (
            f'<section class="answer{" headline" * first}" data-piece="{answer["piece"]}" '
            f'data-question="{answer["question"]}" data-verdict="{judgement.verdict}"'
            f"{' hidden' * (not first and not notable)}>"
            f"<h1>{escape(self.heading(answer))}</h1>{f'<p>{escape(detail)}.</p>' * bool(detail)}{advice}"
            f"{self._close_up(answer['picture'])}"
            f'<details class="clause"><summary>{self._say("calls.rule", rule=rule)}</summary>'
            f'<p class="small">{escape(self._words.clause(rule))}</p></details></section>'
        )

    def _close_up(self, name: str | None) -> str:
        """Return a picture's markup. One that several answers share is embedded once, and the script copies it."""
        if not name:
            return ""
        source = "" if name in self._embedded else f' src="{self._files.source(name)}"'
        self._embedded.add(name)
        return f'<img data-name="{name}"{source} alt="{self._say("calls.closeUp")}">'

    def _marker(self, piece: PieceOnPicture, ball: str) -> str:
        if not (0 <= piece["x"] <= 100 and 0 <= piece["y"] <= 100):
            return ""
        name = self._names[Team(piece["team"])] if piece["team"] else self._words("dispute.unknownTeam")
        label = self._say("dispute.ball") if ball else f"{escape(name)} {piece['id']}"
        number = f"<b>{int(ball) + 1}</b>" if ball and self._record["views"][0]["ball"] is None else ""
        place = f"left: {piece['x']}%; top: {piece['y']}%; width: {3.6 * piece['radius']:.2f}%"
        return (
            f'<button class="piece" value="{piece["id"]}" data-ball="{ball}" aria-label="{label}" '
            f'{self._files.style}="{place}">{number}</button>'
        )


def _judgement(answer: AnswerRecord) -> Judgement:
    stored = answer["judgement"]
    limit, doubt = stored["limit"] and Limit(stored["limit"]), stored["doubt"] and Doubt(stored["doubt"])
    return Judgement(Verdict(stored["verdict"]), stored["margin_mm"], stored["sigma_mm"], limit, doubt)
