"""A note is reduced to the prose that its reader sees. In the expected text, " / " parts the lines."""

import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgram import FlashgramError
from flashgram.text.privacy.addresses import scrubbed
from flashgram.text.report import Findings, Guesswork
from flashgram.text.sources import markdown
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.selection import PrivateNames
from vaults import read, read_text, write_files

FRONTMATTER = [
    ("---\nauthor: x\n...\nBody", "body"),
    ("--- \nauthor: x\n---  \nBody", "body"),
    ("---\n---\nBody\n\n---\nMore", "body / more"),
    ("\n\n---\nauthor: x\n---\nBody", "body"),
    ("---\nauthor: x\ntags:\n  - y\n\nBody", "body"),
    ("+++\nauthor = 'x'\n+++\nBody", "body"),
    ("<%* let a = 1 -%>\n---\nauthor: x\n---\nBody", "body"),
    ("---\nodds: 5%%\n---\nBody", "body"),
    ("Intro\n\n---\nNote: stays\n---\n", "intro / note : stays"),
    ("---\n\nA real paragraph.\n\n---\n\nAfter", "a real paragraph . / after"),
    ("---\nMilk is cold.\n---\nAfter", "milk is cold . / after"),
    ("---\n\nNote: it is hot.\n\n---\nAfter", "note : it is hot . / after"),
    ("---\n# Title\n\nOne thing: this\n\nMore here\n---\nAfter", "title / one thing : this / more here / after"),
    ("---\n\nauthor: x\n\n---\nBody", "body"),
    ("---\nstray\nauthor: x\n---\nBody", "body"),
    ("---\n\nOnly a rule above", "only a rule above"),
]
BLOCKS = [
    ("# Title #\nOne\nTwo  \nThree\\\nFour", "title / one / two / three / four"),
    ("- a\n\t- b\n\t\t1. c\n\n\tmore", "a / b / c / more"),
    ("# H\n\t- too far\n\t\t- in", "h / too far / in"),
    ("Title\n===\nSub\n--\nText", "title / sub / text"),
    ("#\xa0Pasted\n\n\xa0\xa0\xa0\xa0\x1b[32mgreen\x1b[0m", "pasted / green"),
    ("Text\n\t- lazy item", "text / lazy item"),
    ("- [ ] open\n- [x] done 📅 2030-01-02\n- [/] half\n1. [>] later", "open / done / half / later"),
    ("> [!tip|wide]+ The *title*\n> body\n>> [!bug]\n>> inner", "the title / body / inner"),
    ("- > [!faq] Why\n  > Because", "why / because"),
    ("a | b\n--|:-:\none<br>two | [[x|y]]\n$|z|$ ok | ![a|9](p.png)", "a / b / one / two / y / <unk> ok"),
    ("- [ ] Feed ⏰ 2030-01-02 12:00\n- [ ] Call (@2030-01-02 09:30)", "feed / call"),
    ("A gate ![a](a.png){max-width: 30px, display: block} here", "a gate <unk> here"),
    ("To $\\textrm{`}$step$\\textrm{'}$ on", "to <unk> step <unk> on"),
    ("ק״ג של צ׳יפס", "ק״ג של צ׳יפס"),
    ("| no | rule |", "no / rule"),
    (
        "````ad-tip\ntitle: Hint\ncollapse: open\nOuter\n```ad-x\nInner\n```\n```c\nf();\n```\n````",
        "hint / outer / inner",
    ),
    ('!!! note "Heed"\n    Inside\n\n!!! tip\n    Untitled', "heed / inside / untitled"),
    ("::: warning\nInside\n:::", "inside"),
    ("> ```\n> code\n> ```\n> after", "after"),
    ("- item\n  ~~~js\n  code\n  ~~~\n- next", "item / next"),
    ("Before\n\n    code(1) %% here\n\nAfter", "before / after"),
    (
        "Topic\n\n\tAll my *thoughts* %%x%% are here; see $a=b$.\n\t\tdeeper",
        "topic / all my thoughts are here ; see <unk> . / deeper",
    ),
    ("# List\n    milk\n    eggs\n\n- a\n\n        Далеко справа", "list / milk / eggs / a / далеко справа"),
    ("Run\n\n    sudo apt install x\n\nor\n\n\tint a;\n\tloop\n\nor\n\n    x = 1", "run / or / or"),
    ("A\n\n\tIt has x = 3 as the only root.", "a / it has x = 3 as the only root ."),
    ("## 2.1. Setup\n**3. Step**", "setup / step"),
    ("Before\n```\nnever closed", "before"),
    ("Fact[^a] and more^[an aside].\n\n[^a]: Source", "fact and more ( an aside ) . / source"),
    ("Line ^id-1\n\n^id2\n\n***\n...", "line"),
    ("mood:: calm\nI felt [level:: fine] today", "calm / i felt fine today"),
    ("**Status**:: draft\nDate created:: today\nSee (file::[this](a.md)) (by:: me)", "draft / today / see this me"),
    ("- [ ] Water 🔁 every week ⏫ 🆔 abc123\n- Card @{2030-01-02}\n\n📅 Day:: today", "water / card / today"),
    ("> [!tip]+ ## Title\n\n--- column-break ---\n◦ one\n```col-md\ntwo\n```", "title / one / two"),
    ("## Title {#anchor}", "title"),
]
INLINE = [
    ("[[Ohm's law]], [[a/b/Diodes#Curve]] and [[#Limits]]", "ohm's law , diodes and limits"),
    ("two [[cat]]s, [[x|**bold** alias]], [[scan.pdf]] ![[Other#part]]", "two cats , bold alias , <unk>"),
    ("[a](b.md 't') [c](my note.md) [d][e] [f][g] [h](file:///x)\n\n[e]: http://x.y", "a c d f h"),
    ("[![alt](i.png)](http://x.y) ![alt](my pic.png) [see [[a]]](b)", "<unk> see a"),
    ("**b** _i_ ~~s~~ ==h== un**believ**able **loose **end", "b i s h unbelievable loose end"),
    ("2 * 3 and snake_case, a == b", "2 * 3 and snake_case , a = = b"),
    ("#tag a #x/y-z b (#größe) C# #1", "<unk> a <unk> b <unk> c# # 1"),
    ("a `b` c ``d ` e`` f `= this.x`", "a <unk> c <unk> f <unk>"),
    ("Fish &amp; chips&nbsp;caf&eacute; :smile: at 10:30:15", "fish & chips café <unk> at 10:30:15"),
    ("<div class='a'>\nIn **a** H<sub>2</sub>O\n</div><p>next</p>", "in a h2o / next"),
    ("a <style>\np {}\n\nq {}\n</STYLE> b <code>x</code> <img src=“x y”> c", "a <unk> b <unk> c"),
    ("A <script> tag\n\nstays open", "a <unk> tag / stays open"),
    ("The <pre> tag\n\nKept\n```\n<pre>x</pre>\ncode\n```\nToo", "the <unk> tag / kept / too"),
    ("A <style> tag ends in `</style>` too", "a <unk> tag ends in <unk> too"),
    ("Big.[1][2] Old[6][citation needed].", "big . old ."),
    ("3*4 or 5*6, R*I or U*I, a*b, *LED*s b*10*", "3 * 4 or 5 * 6 , r * i or u * i , a * b , leds b10"),
    ("*See* https://a.org/b_c/猫 or https://a.org猫", "see <unk> or <unk> 猫"),
    ("If a<b and b>c", "if a < b and b > c"),
    ("Tags:#work and France::Paris [[a||b]]", "tags : <unk> and france : paris b"),
    ("A[i][j][k] is 2**3", "a [ i ] [ j ] [ k ] is 2 * 3"),
    ("Hi {{date:YY}} {% if x %} <%*\nlet a\n\n# b\n%> there {{c1::Paris::city}}", "hi <unk> there paris"),
    ("a -> b <=> c... d -- e", "a → b ↔ c … d — e"),
]
MATH = [
    ("Let $x$ be $a$$b$ or $ y_1 $ or $2n$ here", "let <unk> be <unk> or <unk> or <unk> here"),
    ("From $5 to $10, or 3$ and 4$, or $1-$2", "from $ 5 to $ 10 , or 3 $ and 4 $ , or $ 1 - $ 2"),
    ("Pay $20 for ($n$) items, \\$x\\$", "pay $ 20 for <unk> items , $ x $"),
    ("So $$a=\n- b\n\n# c\n$$ holds", "so <unk> holds"),
    ("> $$\n> x\n>\n> y\n> $$\n> after", "after"),
    ("Cheap $$\n\nGood food\n\nDear $$", "cheap $ $ / good food / dear $ $"),
    ("Here $$ is the PID of my_script\n\nKept\n\n$$x^2$$\n\nToo", "here $ $ is the pid of my_script / kept / too"),
    ("- 3 $ here\n- the _blue_ one\n- 9 $ there", "3 $ here / the blue one / 9 $ there"),
    ("1. in US$ now\n2. see a_b\n3. in CA$.", "in us $ now / see a_b / in ca $ ."),
    ("- cheap $$\n- the _blue_ one\n- dear $$", "cheap $ $ / the blue one / dear $ $"),
    ("Pay 3 $ for the _blue_ one or 9 $ now", "pay 3 $ for the blue one or 9 $ now"),
    ("Item | Cost\n-|-\ntea | 3$\nmy_pie | 4$", "item / cost / tea / 3 $ / my_pie / 4 $"),
    ("- Luigi: $$\n- Paul: $$", "luigi : $ $ / paul : $ $"),
    ("So $$speed = way over time$$ and $$sin(x)$$ hold", "so <unk> and <unk> hold"),
    ("Cost ($/kg) and wage ($/h)\nIn ($)\nOut ($)", "cost ( $ / kg ) and wage ( $ / h ) / in ( $ ) / out ( $ )"),
    ("Of 10$^3$ take $1.5 mA = I_1$ or $10 kg$ or $ x + y $ now", "of 10 <unk> take <unk> or <unk> or <unk> now"),
    ("So {\\displaystyle E=m{c^{2}}} holds", "so <unk> holds"),
    ("It was $12.50 (with tip: 15$).", "it was $ 12.50 ( with tip : 15 $ ) ."),
    ("Pay $15, see C:\\tickets or pay $8.", "pay $ 15 , see <unk> or pay $ 8 ."),
    ("$$\\frac{a}{b}\n\nAfter", "after"),
    ("a \\(x^2\\) b \\[\n\\sum y\n\\] c \\[sic\\]", "a <unk> b <unk> c [ sic ]"),
    ("\\begin{align*}\nx &= y\n\\end{align*}\nAfter", "after"),
    ("[a](http://x.y/$p) and [b](http://x.y/$q), `$a` or `$b`", "a and b , <unk> or <unk>"),
]
COMMENTS = [
    ("a %%x%% b <!-- y --> c", "a b c"),
    ("a %% x\n\n- y\n\n> z %% b", "a b"),
    ("a <!-- x\n\n# y\n--> b", "a b"),
    ("a\n%% x\n\ny", "a"),
    ("a <!-- x\n\ny", "a"),
    ("%%\n```\n%%\nShown %%x%%\n```\ncode\n```\nToo", "shown / too"),
    ("Type `%%` or `<!--` to hide\n\nShown", "type <unk> or <unk> to hide / shown"),
    ('a <span style="display: none">x</span> <div hidden>\n\ny</div> b', "a <unk> b"),
    ("%% a ` b %% c ` d", "c d"),
    ("a `b\nc` %%x%% `d` e", "a <unk> e"),
    ("%% <!-- %% a <!-- %% --> b", "a b"),
    ("Pay $5 %% x$ %% now", "pay $ 5 now"),
    ("Costs $$ %% was $$ x %% now", "costs $ $ now"),
    ("> ```\n> %%\n\nShown", "shown"),
    ("```ad-note\na %%x%% b\n```", "a b"),
    ("100%% sure\n\nShown \\%\\% too", "100% sure / shown % % too"),
    ("100%% sure %%x%% so\n\n```\n%% y\n```\nType `%%`", "100 / type <unk>"),
    ("# Title\n\t%% x\ny %%\nShown", "title / shown"),
    ("# Title\n\t<!-- x\ny -->\nShown", "title / shown"),
    ("a <%% x\ny %% b", "a < b"),
    ("a {>>x<<} b", "a b"),
    ("a\n[//]: # (x y)\n\n[comment]: <> (z)", "a"),
]
LEFTOVERS = [
    ('The gain ($A$, $B$) and "`x`" [($y$)] stay', "the gain <unk> and <unk> stay"),
    ("$U$: the voltage", "<unk> : the voltage"),
    ("Sources: <https://a.b>.", "sources : <unk> ."),
    (
        "It holds. $x$. Then $a$, $b$, and the $x$-axis, the $n$th",
        "it holds . <unk> . then <unk> , <unk> , and the <unk> axis , the <unk>",
    ),
    ("call main() now", "call main ( ) now"),
]


@pytest.mark.parametrize(("note", "prose"), FRONTMATTER + BLOCKS + INLINE + MATH + COMMENTS + LEFTOVERS)
def test_prose_of_a_note(tmp_path, note, prose):
    assert " / ".join(read_text(tmp_path, note)) == prose


@pytest.mark.parametrize(
    ("note", "guess"),
    [
        ("Shown %% hidden", Guesswork.OPEN_COMMENT),
        ("Shown\n```c\nf();\n\nProse?", Guesswork.OPEN_FENCE),
        ("- Shown\n  #+BEGIN_SRC\n- Prose?", Guesswork.OPEN_FENCE),
        ("Shown\n\n$$x^2\nProse?", Guesswork.OPEN_FORMULA),
        ("---\na: b\n\nProse?\n\n---\nShown", Guesswork.FRONTMATTER),
        ("Shown\n\n    f(x)", Guesswork.INDENTED_CODE),
        ("---\na: b\n---\nShown\n```c\nf();\n```\n> ~~~\n> a\n> ~~~\n$$x^2$$", None),
    ],
)
def test_what_is_dropped_on_a_guess_is_reported(tmp_path, note, guess):
    corpus, report = read(write_files(tmp_path, {"a.md": note}))
    assert corpus.words[2:] == ["shown"]
    assert report.guesses == ({guess: [str(tmp_path / "a.md")]} if guess else {})


@pytest.mark.parametrize(
    "note",
    [">" * 65 + " x", "- " * 5000 + "x", "[^a]: " * 5000, "".join("`" * n + "ad-x\n" for n in range(200, 3, -1))],
    ids=["quotes", "lists", "footnotes", "admonitions"],
)
def test_deep_nesting_is_refused(tmp_path, note):
    with pytest.raises(FlashgramError, match="more than 64 levels"):
        read_text(tmp_path, note)


def test_nesting_below_the_limit_is_read(tmp_path):
    assert read_text(tmp_path, "> " * 60 + "deep") == ["deep"]
    assert read_text(tmp_path, "[" * 3000 + "deep " + "$" * 3001) == ["deep <unk> $"]


def test_a_huge_note_is_refused(tmp_path):
    with pytest.raises(FlashgramError, match="more than 8,000,000 characters"):
        read_text(tmp_path, "word " * 1_700_000)


def test_a_note_is_parsed_a_bounded_number_of_times(tmp_path, monkeypatch):
    parsed = []
    parse = markdown._PARSER.parse
    monkeypatch.setattr(markdown._PARSER, "parse", lambda text, env: parsed.append(len(text)) or parse(text, env))
    note = "a %%b%% $c$\n```\nd\n```\n" * 300
    assert len(read_text(tmp_path, note)) == 300
    assert sum(parsed) <= 2 * len(note)
    with pytest.raises(FlashgramError, match="half a code fence"):
        read_text(tmp_path, "".join(f"%%\n{'`' * n}\n%%\nx\n" for n in range(60, 3, -1)))


def note_lines(note):
    return markdown.read_note(note, Path("a.md"), Homes(), ReadOptions(), PrivateNames(set(), set()), Findings()).lines


MARKS = st.lists(st.sampled_from([*"[]()!|*_#^<>\n a", "[[", "]]", "$a", "\n\n", "- ", "<b", "\\\\"]))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKS, MARKS, MARKS, st.sampled_from(["%%{}%%", "<!--{}-->"]))
def test_no_markup_around_or_in_a_comment_lets_it_out(before, inside, after, comment):
    note = "".join(before) + comment.format(f" secret {''.join(inside)} $$ ` secret ") + "".join(after) + "\n"
    assert "secret" not in " ".join(map(scrubbed, note_lines(note)))


@pytest.mark.parametrize("start", ["[", "[[", "`", "<a ", "*", "(a:: ", "$", "\\("])
def test_an_unclosed_mark_before_a_huge_paragraph_costs_little_memory(start):
    note = start + "word " * 400_000
    tracemalloc.start()
    [line] = note_lines(note)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert line.count("word") == 400_000 and peak < 50 * len(note)
