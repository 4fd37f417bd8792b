"""Write small vaults, and see a corpus as text."""

from flashgram.text.corpus import END, UNKNOWN
from flashgram.text.sources.reader import ReadOptions, read_corpus


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines_of(corpus):
    words = {END: "\n", UNKNOWN: "<unk>"}
    text = " ".join(words.get(token, corpus.words[token]) for token in corpus.tokens.tolist())
    return [line.strip() for line in text.split("\n")[:-1]]


def read(*sources, **options):
    return read_corpus([str(source) for source in sources], ReadOptions(**options))


def read_text(folder, text, name="Note.md", **options):
    """The lines that one file gives; there may be none."""
    write_files(folder, {name: text, "zz.md": "Sentinel"})
    return lines_of(read(folder / name, folder / "zz.md", **options)[0])[:-1]


def text_of(*sources, **options):
    return " ".join(lines_of(read(*sources, **options)[0]))
