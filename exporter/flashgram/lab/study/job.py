"""`flashgram.study()`: from sources to a report."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from flashgram.files import write_atomically
from flashgram.jobs.arguments import Name, Names, OnRead, read_options
from flashgram.jobs.outputs import check_output_file
from flashgram.lab.study.report import is_own_report, render_report
from flashgram.lab.study.study import Study, StudyOptions, run_study
from flashgram.progress import Progress, silent
from flashgram.text.sources.given import GivenSources, as_sources
from flashgram.text.sources.reader import read_corpus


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
    options, sources = StudyOptions(prompt, seed), as_sources(sources)
    reading = read_options(
        tokenized=tokenized,
        nltk=nltk,
        exclude=exclude,
        ban=ban,
        include_private=include_private,
        encoding=encoding,
        split=split,
    )
    if output is not None:
        paths = [source for source in sources if isinstance(source, str)]
        check_output_file(Path(output), paths, is_own_report, "a flashgram report")
    corpus, read = read_corpus(sources, reading, progress)
    if on_read:
        on_read(corpus, read)
    figures = run_study(corpus, read, options, progress)
    report = Report(figures, render_report(figures))
    if output is not None:
        write_atomically(Path(output), report.html.encode(errors="replace"), private=True)
    return report
