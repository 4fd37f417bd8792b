"""A study as one HTML page that needs no other file, no script and no network."""

import json
from dataclasses import asdict
from pathlib import Path

from flashgram.jobs.pages import has_head, html_templates
from flashgram.lab.study import diagram, orders, smoothers
from flashgram.lab.study.plots import draw_plots
from flashgram.lab.study.study import Study

_HEAD = "<!DOCTYPE html>\n<!-- A flashgram study -->\n"


def is_own_report(path: Path) -> bool:
    return has_head(path, _HEAD)


def render_report(study: Study) -> str:
    environment = html_templates("flashgram.lab.study")
    environment.filters["number"] = lambda value, places=0: f"{value:,.{places}f}"
    environment.filters["percent"] = lambda value, places=1: f"{value:.{places}%}"
    environment.filters["change"] = lambda ratio: f"{ratio - 1:+.1%}".replace("-", "−")
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False}
    figures = asdict(study)
    return _HEAD + environment.get_template("report.html.j2").render(
        study=study,
        plots=draw_plots(study),
        figures=figures,
        figures_file=json.dumps(figures, separators=(",", ":")),
        diagram=diagram.lay_out(study.chain),
        layout=diagram,
        lines=orders.LINES,
        copy_limit=orders.COPY_LIMIT,
        close_enough=orders.CLOSE_ENOUGH,
        smoother_orders=smoothers.ORDERS,
    )
