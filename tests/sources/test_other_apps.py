"""Logseq, Dendron and Joplin. In the expected text, " / " parts the lines."""

import pytest

from flashgram.text.report import Skip
from vaults import lines_of, read, read_text, text_of, write_files

UUID = "61f0aa10-1111-4222-8333-444455556666"
LOGSEQ = [
    ('- DONE Water\n  :LOGBOOK:\n  CLOCK: [2031-03-04 Tue 09:10]\n  * State "DONE"\n  :END:\n- Next', "water / next"),
    ("- a\n\t- DOING b\n\t  :LOGBOOK:\n\t  CLOCK: [1]\n\t- c", "a / b / c"),
    ("- Pay\n  :PROPERTIES:\n  :owner: zebra\n  :END:\n  soon", "pay / soon"),
    ("- TODO [#A] Oil\n  SCHEDULED: <2031-03-04 Tue .+1w>\n  DEADLINE: <2031-03-05 Wed>\n- [#B] Sand", "oil / sand"),
    ("- ## LATER Plan\n- Now is good\n- WAIT FOR ME\n\nNOW we go", "plan / now is good / wait for me / now we go"),
    (f"- Bees\n  collapsed:: true\n  id:: {UUID}\n  card-repeats:: 2\n  mood:: calm", "bees / calm"),
    ("- #+BEGIN_SRC py\n  a = '%%'\n  #+END_SRC\n- #+begin_query\n  {:a b}\n  #+end_query\n- Kept", "kept"),
    ("- #+BEGIN_QUOTE\n  Soak them.\n  #+END_QUOTE\n#+TITLE: zebra", "soak them ."),
    ("- a\n  #+begin_comment\n  zebra\n\n- okapi\n  #+end_comment\n- b\n#+BEGIN_COMMENT\nzebra", "a / b"),
    ("- The ^^wet side^^\n- So ^^dry^^", "the wet side / so dry"),
    (f"- See (({UUID})) and {{{{embed [[Zebra]]}}}} or #[[long tag]] now", "see <unk> and <unk> or <unk> now"),
    ("- It is {{cloze Paris}} ![a](../assets/b.png){:height 10, :width 20}", "it is paris <unk>"),
    ('- Read [the plan]([[Big Plan]]) first\n- [:div {:class "a"} "b"]', "read the plan first"),
]
DENDRON = [
    ("[[how to prune|garden.roses.pruning]] and [[this|tools]]", "how to prune and this"),
    ("Read [[watering|dendron://home/garden.water#When]] first", "read watering first"),
    ("Read [[when to water|garden.water]] first", "read when to water first"),
    ("---\nid: a\ntitle: A\ndesc: ''\nupdated: 1\ncreated: 1\n---\n[[garden.old-roses]] [[my|b]]", "old roses my"),
    ("[[Runtime|node.js]] and [[Zebra|the alias]]", "node.js and the alias"),
]


@pytest.mark.parametrize(("note", "prose"), LOGSEQ + DENDRON)
def test_prose_of_a_note(tmp_path, note, prose):
    assert " / ".join(read_text(tmp_path, note)) == prose


def test_a_logseq_pages_properties_are_its_frontmatter(tmp_path):
    files = {"logseq/config.edn": "{}", "pages/a.md": "title:: Zebra\nauthor:: Okapi\n\n- Text"}
    assert text_of(write_files(tmp_path, files)) == "text"


def test_a_dendron_workspace(tmp_path):
    files = {
        "dendron.yml": "version: 5",
        "notes/a.md": "[[The plan|plan]] and [[health.knee]] or [[my knee|health.knee]]\nZebra <!--LOCAL_ONLY_LINE-->",
        "notes/health.knee.md": "---\npublished: false\n---\nZebra",
    }
    assert text_of(write_files(tmp_path, files)) == "the plan and <unk> or <unk>"


def test_a_joplin_export(tmp_path):
    def item(digit, text, fields):
        return {f"{digit * 32}.md": f"{text}id: {digit * 32}\nauthor: Zebra\nsource_url: \n{fields}"}

    files = (
        item("1", f"Shopping\n\n[[toc]]\n\nBuy ++more++ milk, see [Okapi](:/{'2' * 32}).\n\n", "type_: 1")
        | item("2", "Okapi\n\nIn the trash\n\n", "deleted_time: 1900000000000\ntype_: 1")
        | item("3", "A notebook\n\n", "type_: 2\n")
        | item("4", "", 'body_diff: "old text"\ntype_: 13')
    )
    corpus, report = read(write_files(tmp_path, files))
    assert lines_of(corpus) == ["shopping", "buy more milk , see <unk> ."]
    assert len(report.skipped[Skip.JOPLIN]) == 3
