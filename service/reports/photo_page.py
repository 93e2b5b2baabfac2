"""report.html for a photo. It does without the template engine, which would take a share of a photo's four seconds."""

from __future__ import annotations

from html import escape
from string import Template

from calibration.table import Table
from rules.conditions.assessment import Assessment
from service.reports.calibration_summary import calibration_facts
from service.reports.page_files import embedded, part
from service.reports.verdict_text import DescribedVerdict, describe_position
from service.storage.stamp import STAMP


def photo_page(
    name: str, table: Table, assessment: Assessment, described: list[DescribedVerdict], warnings: list[str], jpeg: bytes
) -> str:
    verdicts = (
        f'<li data-verdict="{each.judgement.verdict}"><b>{escape(each.title)}: {escape(each.answer)}</b> '
        f"{escape(each.detail)}</li>"
        for each in described
    )
    return Template(part("photo.html")).substitute(
        stamp=STAMP,
        style=part("report.css"),
        name=escape(name),
        found=escape(describe_position(assessment, table)),
        verdicts="".join(verdicts),
        picture=embedded(jpeg, "image/jpeg"),
        facts="".join(f"<dt>{term}</dt><dd>{escape(fact)}</dd>" for term, fact in calibration_facts(table).items()),
        warnings="".join(f"<li>{escape(warning)}</li>" for warning in warnings),
    )
