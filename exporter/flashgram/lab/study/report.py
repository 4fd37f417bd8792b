"""`flashgram.study()`: from sources to one HTML page that needs no other file, no script and no network."""

import json
from dataclasses import asdict, dataclass, field
from html import escape
from pathlib import Path

from flashgram.api.arguments import Name, Names, OnRead
from flashgram.api.outputs import has_head, html_templates
from flashgram.disk.files import write_atomically
from flashgram.errors import FlashgramError
from flashgram.lab.study import chain, orders, smoothers
from flashgram.lab.study.plots import draw_plots
from flashgram.lab.study.study import Study, run_study
from flashgram.lab.training import read_for_job
from flashgram.reporting import Progress, silent
from flashgram.text.sources.given import GivenSources

_HEAD = "<!DOCTYPE html>\n<!-- A flashgram study -->\n"


@dataclass(frozen=True)
class Report:
    """Jupyter shows it as the page."""

    figures: Study = field(repr=False)
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)  # or its links would leave the frame
        frame = f'<iframe title="flashgram study" width="100%" height="700" srcdoc="{escape(page)}"></iframe>'
        return f"<div>{frame}</div>"


def study(
    sources: GivenSources,
    output: Name | None = None,
    *,
    prompt: str | None = None,
    seed: int = 1,
    tokenized: bool = False,
    nltk: bool = False,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
    split: str = "train",
    progress: Progress = silent,
    on_read: OnRead | None = None,
) -> Report:
    """Study a text and its models, as `flashgram study` does with the options of the same names.

    The report is returned and, if there is an `output`, written to that file, which only the user can read.
    """
    if not 0 <= seed < 2**32:
        raise FlashgramError(f"--seed {seed} is out of range. Choose 0 to {2**32 - 1}.")
    corpus, read = read_for_job(locals(), lambda path: has_head(path, _HEAD), "a flashgram report")
    figures = run_study(corpus, read, prompt, seed, progress)
    report = Report(figures, render_report(figures))
    if output is not None:
        write_atomically(Path(output), report.html.encode(errors="replace"), private=True)
    return report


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
        layout=chain,
        limits=orders,
        smoother_orders=smoothers.ORDERS,
    )
