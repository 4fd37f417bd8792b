"""Time every command and Python call, alone or as ratios to another installed flashgram (Linux and macOS).

    speed.py [--against PYTHON] [--notes VAULT] [--messages TRAIN.txt TEST.txt] [--tokenized TRAIN.txt] [--only REGEX]

The small input is the example vault, and text made from it. A row has a large input too where the options name one.
A command is a whole process, start-up included; a Python call is timed alone, after its imports. Each installation
makes its own models, the two take turns, and the quickest run counts. `flash` needs a board, and `sim` runs until
it is stopped, so they have no row.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import FLASHGRAM, Cost, RunError, measure

EXAMPLE_VAULT = Path(__file__).parents[1] / "examples" / "vault"
SMALL_COUNT, LARGE_COUNT = 300, 30_000
"""Messages to pack."""

TIMED_CALL = """
import itertools, time, flashgram
from flashgram import Sampling
notes, lines = {notes!r}, open({test!r}, encoding="utf-8").read().split("\\n")[:1000]
{setup}
wall, cpu = time.perf_counter(), time.process_time()
{call}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


@dataclass(frozen=True)
class Row:
    """In a command, the names in braces are the inputs, and < and > are as in a shell."""

    inputs: str
    """The option that gives its large input, if any does."""
    command: str
    after: str = ""
    """A command that comes before each run, and is not timed."""
    setup: str | None = None
    """Makes `command` a Python call."""

    @property
    def product(self) -> str | None:
        return next(iter(re.findall(r"(?:-o|>) (\S+)", self.command)), None)

    def uses(self, other: "Row") -> bool:
        return bool(other.product) and other.product in re.split(r"[\s'\"]", f"{self.command} {self.setup}")


def call(inputs: str, model: str, expression: str, memory: int = 0) -> Row:
    return Row(inputs, expression, setup=f"model = flashgram.load('{model}', {memory})")


ROWS = (
    Row("", "--version"),
    Row("", "boards"),
    Row("", "toolchain"),
    Row("", "export ready:en-small-1 -o ready.out"),
    Row("notes", "text {notes}"),
    Row("notes", "export {notes} --for writing -o writing.out"),
    Row("notes", "export {notes} --for typing -o typing.out"),
    Row("notes", "export {notes} --plain -o plain.out"),
    Row("notes", "export {notes} --for answers -o answers.out"),
    Row("notes", "generate answers.out 'What is a model?'"),
    Row("", "export ready:en-small-1 --keep prompts.txt --for typing -o own.out"),
    Row("", "export ready:en-small-1 --keep prompts.txt --for messages -o own.out"),
    Row(
        "notes",
        "export {notes} --for writing --budget 16000 -o again.out",
        after="export {notes} --for writing -o again.out",
    ),
    Row(
        "notes",
        "export {notes} --for typing --budget 16000 -o again.out",
        after="export {notes} --for typing -o again.out",
    ),
    Row("notes", "generate writing.out"),
    Row("notes", "generate writing.out --count 2000"),
    Row("notes", "suggest typing.out th"),
    Row("notes", "next typing.out the"),
    Row("notes", "score typing.out 'it is a good idea'"),
    Row("notes", "eval typing.out {notes}"),
    Row("notes", "page writing.out -o page.html"),
    Row("notes", "module writing.out -o model.mjs"),
    Row("notes", "study {notes} -o study.html"),
    Row("notes", "train {notes} -o notes.model"),
    Row("notes", "generate notes.model --count 100"),
    Row("notes", "chat writing.out --reference < prompts.txt"),
    Row("", "build writing.out", after="export -o writing.out"),  # which deletes the last build
    Row("", "chat writing.out --sim < prompts.txt"),
    Row("", "verify writing.out --sim"),
    Row("", "bench writing.out"),
    Row("messages", "export {messages} --for messages --budget 16000 -o messages.out"),
    Row("messages", "pack messages.out < {many} > packets.hex"),
    Row("messages", "unpack messages.out < packets.hex"),
    Row("messages", "export {messages} --for typing --budget 16000 -o keys.out"),
    Row("messages", "eval keys.out {test} --keystrokes --memory 1024"),
    Row("tokenized", "text {tokenized} --tokenized"),
    Row("tokenized", "train {tokenized} --tokenized --order 4 -o words.model"),
    Row("tokenized", "arpa words.model -o words.arpa"),
    Row("tokenized", "export {tokenized} --tokenized --for typing --board mega -o mega.out"),
    Row("notes", "flashgram.load('typing.out')", setup="flashgram.load('typing.out')"),
    Row("notes", "flashgram.export(notes, 'python.out', forget=True)", setup="flashgram.export"),
    Row("notes", "flashgram.train(notes)", setup="flashgram.train"),
    Row("notes", "flashgram.study(notes, 'python.html')", setup="flashgram.study"),
    call("notes", "writing.out", "flashgram.page(model, 'python-page.html')"),
    call("notes", "writing.out", "list(itertools.islice(model.generate('', Sampling()), 200))"),
    call("notes", "answers.out", "[next(model.generate(line, Sampling())) for line in lines]"),
    call("notes", "notes.model", "[model.probability('the', line.split()) for line in lines]"),
    call("notes", "typing.out", "flashgram.perplexity(model, notes)"),
    call("messages", "keys.out", "[model.next_words(line, 3) for line in lines]"),
    call("messages", "keys.out", "[model.suggest(line[:-2], 3) for line in lines]"),
    call("messages", "keys.out", "[model.next_letters(line[:-2]) for line in lines]"),
    call("messages", "keys.out", "[model.keypad(line, '843', 3) for line in lines]"),
    call("messages", "keys.out", "[model.probability('the', line.split()) for line in lines]"),
    call("messages", "keys.out", "[model.distribution(line.split()) for line in lines]"),
    call("messages", "keys.out", "[model.learn(line) for line in lines]", memory=1024),
    call("messages", "messages.out", "[model.unpack(model.pack(line)) for line in lines]"),
)


@dataclass(frozen=True)
class Installation:
    python: Path
    folder: Path
    inputs: dict[str, str]

    def run(self, row: Row) -> Cost:
        """From nothing: without what the row made last time, and without the last export's cache."""
        for leftover in filter(None, (row.product, "cache/last-export")):
            shutil.rmtree(self.folder / leftover, ignore_errors=True)
        if row.after:
            self._command(row.after)
        if row.setup is None:
            return self._command(row.command)
        program = TIMED_CALL.format(**self.inputs, setup=row.setup, call=row.command)
        cost = self._measure([self.python, "-c", program], os.devnull, "times.txt")
        seconds, cpu_seconds = map(float, (self.folder / "times.txt").read_text().split())
        return replace(cost, seconds=seconds, cpu_seconds=cpu_seconds)

    def _command(self, command: str) -> Cost:
        command, _, stdout = command.partition(" > ")
        command, _, stdin = command.partition(" < ")
        words = [word.format(**self.inputs) for word in shlex.split(command)]
        stdin = stdin.format(**self.inputs) or os.devnull
        return self._measure([self.python.with_name("flashgram"), *words], stdin, stdout or os.devnull)

    def _measure(self, command: list[str | Path], stdin: str, stdout: str) -> Cost:
        folders = {"FLASHGRAM_DATA": str(self.folder / "data"), "FLASHGRAM_CACHE": str(self.folder / "cache")}
        with (self.folder / stdin).open("rb") as source, (self.folder / stdout).open("wb") as sink:
            return measure(*command, stdin=source, stdout=sink, cwd=self.folder, env=os.environ | folders)


def write_inputs(folder: Path, given: dict[str, Path], count: int) -> dict[str, str]:
    """What is not given is made from the example vault."""
    text = folder / "text.txt"
    text.write_bytes(subprocess.run([FLASHGRAM, "text", EXAMPLE_VAULT], capture_output=True, check=True).stdout)
    inputs = {"notes": EXAMPLE_VAULT, "messages": text, "test": text, "tokenized": text} | given
    messages = filter(bytes.strip, inputs["messages"].read_bytes().splitlines())
    (folder / "many.txt").write_bytes(b"\n".join(islice(cycle(messages), count)) + b"\n")
    return {name: str(path.absolute()) for name, path in (inputs | {"many": folder / "many.txt"}).items()}


def time_rows(rows: list[Row], installations: list[Installation], runs: int) -> Iterator[tuple[Row, list[Cost | None]]]:
    """Rows that make what these need are run once, untimed. The cost is None where the other flashgram fails."""
    needed = list(rows)
    for row in reversed(ROWS):
        if row not in needed and any(later.uses(row) for later in needed if later.product != row.product):
            needed.append(row)
    for row in sorted(needed, key=ROWS.index):
        costs: list[list[Cost]] = [[] for _ in installations]
        for _ in range(runs if row in rows else 1):
            for installation, its_costs in zip(installations, costs, strict=True):
                try:
                    its_costs.append(installation.run(row))
                except RunError:
                    if installation is installations[0]:
                        raise
        if row in rows:
            yield row, [min(its_costs, default=None) for its_costs in costs]


def table_row(row: Row, size: str, ours: Cost, theirs: Cost | None = None) -> str:
    cells = [f"`{row.command}`{', again' if row.after.endswith('again.out') else ''}", size]
    cells += [f"{ours.seconds:.3f}", f"{ours.cpu_seconds:.3f}", f"{ours.megabytes:,.0f}"]
    cells += (
        [f"{theirs.seconds / ours.seconds:.1f}", f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}"] if theirs else "--"
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--against", metavar="PYTHON", type=Path, help="of the other flashgram's environment")
    parser.add_argument("--notes", type=Path)
    parser.add_argument("--messages", nargs=2, type=Path, help="to learn from, and other people's")
    parser.add_argument("--tokenized", type=Path, help="such as WikiText-2, or a text from synthetic_corpus.py")
    parser.add_argument("--only", metavar="REGEX", default="", help="the rows that it finds, as in '^(export|pack)'")
    parser.add_argument("--size", choices=("small", "large"), help="only this one")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    large = {name: path for name in ("notes", "tokenized") if (path := getattr(arguments, name))}
    large |= zip(("messages", "test"), arguments.messages or (), strict=False)
    pythons = [Path(sys.executable), *([arguments.against.absolute()] if arguments.against else [])]

    print("| Work | Input | Seconds | CPU seconds | Peak MB | Times as fast | By CPU time |\n" + "| --- " * 7 + "|")
    for size, given, count in (("small", {}, SMALL_COUNT), ("large", large, LARGE_COUNT)):
        rows = [
            row for row in ROWS if re.search(arguments.only, row.command) and (size == "small" or row.inputs in given)
        ]
        if arguments.size not in (None, size):
            continue
        with TemporaryDirectory() as scratch:
            inputs = write_inputs(Path(scratch), given, count)
            installations = [Installation(python, Path(scratch, str(n)), inputs) for n, python in enumerate(pythons)]
            for installation in installations:
                installation.folder.mkdir()
                (installation.folder / "prompts.txt").write_text("The\nIt is\n\n")
            for row, costs in time_rows(rows, installations, arguments.runs):
                print(table_row(row, size, *costs), flush=True)


if __name__ == "__main__":
    main()
