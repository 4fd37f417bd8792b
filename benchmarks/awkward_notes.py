"""Show that no kind of note takes quadratic time: awkward_notes.py [--size CHARACTERS].

Each note repeats one awkward piece, at the given size and at a quarter of it. Linear time gives a ratio near 4, and
quadratic time one near 16. The exit status is 1 if a ratio passes 8.
"""

import argparse
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from flashgram import FlashgramError
from flashgram.text.sources.reader import read_corpus

PIECES = [
    *("1/2/31, 1:11 - ", "1/2/31, 1:11 - a: b\n", "[1:11] ", "a, [1:11", "1:11 \u200e", '1:11 "a" ', "a,1\n", "~a "),
    *"[]()<>$*_`~=#^|!&@%{}.-+/\\:'\"1a \t\n猫",
    *("word ", "word\n", "word. ", "Word. ", "[[", "![[a|", "[a](", "[a](b (", '[a](b "', "[a][", "[^", "^[", "[a]: "),
    *(
        "[a]: b\n",
        "[a\n",
        "[a::",
        "*a ",
        "**a _",
        "a* ",
        "`a``",
        "<a ",
        "<a b=",
        "<a b='",
        "<!a",
        "<?",
        "<![CDATA[",
        "<%",
    ),
    *(
        "<code>",
        "<p a ",
        "a://",
        "<!--a-->",
        "%%a",
        "1%% ",
        "1%%\n",
        "$a ",
        "$1 ",
        "a $$\n\n",
        "$a$ ",
        "($a$",
        "$a$, ",
        "\\(",
        "\\[",
        "{{",
    ),
    *("{%", "{#a", "\\begin{align}", ":a", " #a", "a.", "a@", "a-", "/a", "/a b", " /aa/", "C:\\a ", "http://", "a:"),
    *(
        "1 ",
        "12-",
        "+1 ",
        "0123 ",
        "a1",
        "password: ",
        'token="',
        "a at ",
        "a [at] ",
        ". ",
        "- a\n",
        "> a\n",
        "> a\nb\n",
    ),
    *(
        "a|b\n-|-\n",
        "|a",
        "---\n",
        "a: b\n",
        "```\n",
        "```ad-a\n",
        "!!! a\n",
        "# a\n",
        "    - a\n",
        "[^a]: b\n",
        "> \n",
    ),
    *("(a:: ", "(a::[", "[a:: [a](", "a:: ", "[a:: b] ", "<pre ", "<pre>`</pre>", "a $$ aa", "aa aa $$\n", "a[a]"),
    *("password ", "password **", "password for a ", "pin:", "pin (", "passphrase", "pin|a\n-|-\n", "pin:: 1\n"),
    *("%%\n", "a %%\n\n", "%%a%% ", "<!-- ", "<!--<!--a-->", "#+BEGIN_SRC\n", ":LOGBOOK:\n", "^^", "^^a ", "{:width 1"),
    *("\ta\n\n", "\ta b", "\t`", "\t$", "\t](", "[[a|b.c", "[[a|abc.d]]", "private:: ", "(a::", "$a\n- b ", "$$\n- "),
    *(
        "Passwords:\n",
        "password is ",
        "password: a. B ",
        "password is a ",
        "code 1",
        "password is '",
        "密码",
        "a.Com ",
        "a/",
    ),
    *(
        "612 34 56 79, ",
        "1-2 (3",
        "01.02.2024 ",
        "0.1 ",
        "+1",
        "tel ",
        "1.",
        "A. ",
        ", [1.1.1 ",
        "`a` ",
        "`a`-",
        "(`a`,",
    ),
]
STARTS = {
    "note.md": "Start\n\n",
    "note.txt": "Start\n\n",
    "chat.txt": "12/03/2031, 10:15 - Ada: ",
    "film.srt": "1\n00:00:01,000 --> 00:00:03,000\n",
}
TOO_QUICK_TO_TELL = 0.1


def seconds(path: Path, piece: str, size: int) -> float:
    path.write_text(STARTS[path.name] + piece * (size // len(piece)) + "end\n", encoding="utf-8")
    start = time.process_time()
    with suppress(FlashgramError):  # a quick refusal is a right answer
        read_corpus([str(path)])
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=200_000)
    size = parser.parse_args().size
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name in STARTS:
            for piece in PIECES:
                small, large = (seconds(Path(folder, name), piece, length) for length in (size // 4, size))
                results.append((large / small if large > TOO_QUICK_TO_TELL else 0.0, large, name, piece))
    print(f"{len(results)} notes of {size:,} characters")
    for title, column in (("Highest ratios", 0), ("Slowest", 1)):
        print(title)
        for ratio, large, name, piece in sorted(results, key=lambda result: -result[column])[:8]:
            print(f"  {ratio:5.1f} {large:7.2f} s  {name:9} {piece!r}")
    sys.exit(max(results)[0] > 8)


if __name__ == "__main__":
    main()
