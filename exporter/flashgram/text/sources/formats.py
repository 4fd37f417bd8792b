"""Choose the reader for a file, by its name and its first rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from flashgram.text.decoding import gather
from flashgram.text.report import Findings, Skip
from flashgram.text.sources import cards, dialects, plaintext, subtitles, telegram
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.cleaning import without_paste_marks
from flashgram.text.sources.frontmatter import frontmatter_of, title_of, values_of
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.rows.sieve import Sieve
from flashgram.text.sources.selection import PrivateNames, reason_to_withhold
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, SUBTITLE_SUFFIXES
from flashgram.text.sources.words import Prose

_SAMPLE_ROWS = 1000
_SAMPLE_WIDTH = 2000
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = re.compile(r'(?:[\w.]+ = )?\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,')
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \w|```|~~~|- (?:\[[ x]\] |TODO ))|\[\[\w|\w\]\(|\*\*\w", re.MULTILINE)


def prose_of(
    rows: Iterator[str], path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose | Skip:
    suffix = path.suffix.lower()
    rows = map(without_paste_marks, rows)
    first_rows = list(islice(rows, _SAMPLE_ROWS))
    rows = chain(first_rows, rows)
    sample = [row[:_SAMPLE_WIDTH] for row in first_rows]
    start = "\n".join(sample) + "\n"
    is_unnamed_note = not suffix and _MARKDOWN_SIGN.search(start) and not Sieve(sample).chat.is_export
    is_json = suffix in _JSON_SUFFIXES or _JSON.match(start)
    if suffix in MARKDOWN_SUFFIXES or frontmatter_of(start) or (is_unnamed_note and not is_json):
        return _note(gather(rows), path, homes, options, private_names, findings)
    if options.keep_notes and cards.is_table(sample, suffix):
        return Prose(cards.cards(list(rows)), is_deck=True)
    if suffix in SUBTITLE_SUFFIXES or subtitles.is_subtitles(sample):
        return Prose(subtitles.speech(rows), in_paragraphs=True)
    lines, in_paragraphs = (
        (telegram.messages(rows), False) if is_json else plaintext.read_text(rows, findings, options.keep_lines)
    )
    if in_paragraphs or not options.keep_lines:  # a packer must learn messages as they were typed, with their *bold*
        lines = map(plaintext.without_typed_markup, lines)
    return Prose(map(plaintext.without_entities, lines), in_paragraphs=in_paragraphs, names=[path.stem])


def _note(
    note: str, path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose | Skip:
    from flashgram.text.sources import markdown  # slow to load, and plain text needs none of it

    if why := reason_to_withhold(note, options):
        return why
    note, fields = dialects.split_joplin_item(note)
    frontmatter = frontmatter_of(note)
    if "\nexcalidraw-plugin:" in frontmatter or "\ntldraw-file:" in frontmatter:
        return Skip.DRAWING
    if homes.workspace or dialects.is_dendron_note(note, frontmatter):
        note = dialects.from_dendron(note)
    if homes.graph and "::" in note:
        note = dialects.without_page_properties(note)
    title = note.partition("\n")[0] if fields else f"{path.stem if path.suffix else ''} {title_of(frontmatter)}"
    names = []
    if options.keep_notes:
        aliases = [alias for value in values_of(frontmatter, "alias", "aliases") for alias in value.split(",")]
        names = [title] if fields else [*values_of(frontmatter, "title"), *[path.stem] * bool(path.suffix), *aliases]
        names = [name.strip() for name in names if not re.search(r"%%|<!--|\[\[", name)]  # they may hide private words
        note = "\n\n".join([frontmatter, *values_of(frontmatter, "description"), note[len(frontmatter) :]]).lstrip("\n")
    lines, outline = markdown.note_lines(note, findings, private_names, path.stem)
    prose = Sieve(lines, is_note=True).prose(findings.guessed)
    return Prose(prose, is_note=True, title=title, names=names, outline=outline)
