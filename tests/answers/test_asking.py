"""A model for answers, from notes to replies."""

import json
import pickle
from itertools import islice

import pytest

import flashgram
from flashgram import FlashgramError, Sampling
from sketches import flashgram as run
from vaults import write_files

DIODE = "A diode is a part that lets current through in one direction."
RAFT = "Raft is an algorithm by which servers agree on a log."
NOTES = {
    "Diode.md": f"---\naliases: [rectifier]\n---\nSee also: [[Ohm's law]]\n\nI bought ten today. {DIODE}\n"
    "Most diodes drop about half a volt.\n\n## Light-emitting diode (LED)\n\nA diode that glows when current flows.\n",
    "Raft consensus algorithm.md": f"{RAFT}\n\nEach term has one leader, which Raft elects by vote.\n",
    "Ohm's law.md": "It is $U = RI$ in short.\n\nThe current through a resistor rises with the voltage across it.\n",
    "Theory.md": "A theory is a set of claims that explains some facts.\n",
    "Battery.md": "---\ndescription: A store of chemical energy that drives a current.\n---\nMine is flat.\n",
    "Terms.md": "- Duty cycle: the share of the time for which a signal is high\n\n"
    "## How do I reset the board?\n\nHold the button.\n\n## Why do I reset the board?\n\nIt hangs.\n",
    "Widerstand.md": "Ein Widerstand ist ein Bauteil, das den Strom begrenzt und dabei warm wird. " * 9,
    "Катушка.md": "Катушка — это деталь, которая запасает энергию в магнитном поле.\n",
    "2031-03-04.md": "## Clinic\n\nThe clinic is a place where Rosalind stays this week.\n",
    "Log.md": "## 4 March 2031\n\nA biopsy is a test that Rosalind had today.\n",
    "Health.md": "## 2031-03-01\n\nRosalind is a patient at home.\n\n## 2031-03-02\n\nRosalind is a patient in town.\n",
    "Week.md": "**March 4**\n\nRosalind is a friend of mine.\n\n**March 5**\n\nRosalind is a cook by trade.\n",
    **{
        f"{name}.md": f"Rosalind is a patient in room {'ABCDE'[n]} today.\n"
        for n, name in enumerate(["Journal/2031/03/04", "daily.2031.03.05", "daily_2031-3-6", "March 2031", "12 марта"])
    },
    "Plan.md": '---\ntitle: "Plan %% hidden %%"\naliases: ["[[Salary]]"]\n---\nA plan is a list of steps to take.\n'
    "\n%%\nalias:: hidden\n%%\n",
    "Units.md": "Volt: electric potential\nGND: ground\nSpeed of light: 300,000 km/s\nHz: Cycles A Second\nW: watt\n",
    "Salary.md": "---\nprivate: true\n---\nA salary is a sum that nobody should see.\n",
    "Router.md": "%% A router is a box with a hidden comment. %%\n\nThe router is a box that mails ada@example.com.\n\n"
    "## What is the wifi password?\n\nIt is swordfish42.\n",
    "Zebulon.md": "A neighbour who lends his ladder to everyone in the street.\n",
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("answers"), {f"vault/{name}": text for name, text in NOTES.items()})
    (folder / "ban.txt").write_text("Zebulon")
    return flashgram.export(folder / "vault", folder / "board", purpose="answers", ban=folder / "ban.txt")


def replies(model, question, count=1, seed=1):
    return [line.continuation for line in islice(model.generate(question, Sampling(seed=seed)), count)]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        *((question, DIODE) for question in ("What is a diode?", "what are DIODES", "Tell me about diodes.", "diode")),
        ("What's a rectifier used for?", DIODE),
        ("what is an led", "A diode that glows when current flows."),
        ("light emitting diodes", "A diode that glows when current flows."),
        ("How does Raft work?", RAFT),
        ("How does Raft choose a leader?", f"Raft consensus algorithm: {RAFT}"),
        ("Explain Ohm’s law", "The current through a resistor rises with the voltage across it."),
        ("ohms law", "The current through a resistor rises with the voltage across it."),
        ("What are theories?", "A theory is a set of claims that explains some facts."),
        ("batteries", "A store of chemical energy that drives a current."),
        ("Define duty cycle", "the share of the time for which a signal is high"),
        ("What is the speed of light?", "300,000 km/s"),
        ("how can I reset my board", "Hold the button."),
        ("Why do I reset the board?", "It hangs."),
        ("Was sind Widerstände?", "Ein Widerstand ist ein Bauteil, das den Strom begrenzt und dabei warm wird."),
        ("Расскажи о КАТУШКАХ", "Катушка — это деталь, которая запасает энергию в магнитном поле."),
    ],
)
def test_a_question_gets_the_sentence_that_says_what_its_topic_is(exported, question, answer):
    assert replies(exported.model, question) == [answer]


@pytest.mark.parametrize(
    "question",
    [
        "What is string theory?",
        "What is a law?",
        "What is a rubber Raft?",
        "How are you?",
        "dio",
        "?",
        "diode " * 21,
        "clinic",
    ],
)
def test_it_says_nothing_where_it_could_be_wrong(exported, question):
    reply = next(exported.model.generate(question, Sampling()))
    assert (reply.off_topic, reply.continuation) == (True, "")


def test_asking_again_gives_the_further_sentences(exported):
    first, second, *others = replies(exported.model, "Raft", 3)
    assert (first, second, others) == (RAFT, "Each term has one leader, which Raft elects by vote.", [RAFT])


def test_nothing_private_is_held(exported):
    held = " ".join(path.read_text("utf-8") for path in exported.listings).lower()
    assert DIODE.lower() in held
    for private in ("rosalind", "clinic", "salary", "hidden", "mails", "example", "swordfish", "zebulon", "ladder"):
        assert private not in held


@pytest.mark.parametrize("seed", range(5))
def test_all_cards_come_before_one_comes_again(exported, seed):
    listed = [line for line in exported.listings[-1].read_text("utf-8").splitlines() if not line.startswith(" ")]
    drawn = replies(exported.model, "", 2 * len(listed), seed)
    assert f"Diode: {DIODE}" in listed
    assert sorted(drawn[: len(listed)]) == sorted(drawn[len(listed) :]) == sorted(listed)


def test_suggestions_complete_topics(exported):
    def suggested(text):
        return [prediction.word for prediction in exported.model.suggest(text, 3)]

    assert suggested("what is a rect") == ["rectifier"]
    assert suggested("DUTY C") == ["Duty cycle"]
    assert suggested("кат") == ["Катушка"]
    assert suggested("zz") == []
    assert len(suggested("")) == 3


def test_the_commands_say_first_that_it_quotes_and_write_nothing_off_topic(exported, tmp_path):
    summary = run("export", exported.directory.with_name("vault"), "--for", "answers", "-o", tmp_path).stdout
    assert summary.strip().startswith("This model quotes your notes")
    declined = run("generate", tmp_path, "Who won the cup?")
    assert (declined.stdout, declined.stderr) == ("", "The model knows nothing about that.\n")
    assert json.loads(run("generate", tmp_path, "Who won the cup?", "--json").stdout)[0]["off_topic"]


def test_a_single_note_is_a_topic_and_no_list_of_fortunes(tmp_path):
    write_files(tmp_path, {"Diode.md": DIODE + "".join(f"\n\nRemark number {n} is short." for n in range(6))})
    assert replies(flashgram.export(tmp_path / "Diode.md", tmp_path / "board", purpose="answers").model, "diode") == [
        DIODE
    ]


def test_a_small_budget_takes_kept_topics_first_and_says_what_did_not_fit(tmp_path):
    notes = {f"vault/Topic{n}.md": f"Topic{n} is a thing with the serial number x{n * 7919}y.\n" for n in range(200)}
    write_files(tmp_path, notes | {"keep.txt": "topic177\nunicorns\n"})
    made = flashgram.export(
        tmp_path / "vault", tmp_path / "board", purpose="answers", budget=2000, keep=tmp_path / "keep.txt"
    )
    assert 1950 < len(made.model.image) <= 2000
    assert made.summary.topics + made.summary.topics_without_room == 200 and made.summary.topics < 100
    assert made.summary.unknown_topics == ["unicorns"]
    assert made.listings[-1].read_text().startswith("Topic177: ")


@pytest.mark.parametrize("name", ["2031-03-04.md", "book.txt"])
def test_a_text_with_nothing_to_answer_from_is_refused(tmp_path, name):
    write_files(tmp_path, {name: "".join(f"It rained on day {n}. " * 40 + "\n\n" for n in range(5))})
    with pytest.raises(FlashgramError, match="nothing to answer from"):
        flashgram.export(tmp_path / name, tmp_path / "board", purpose="answers")


def test_a_copy_without_wasmtime_answers_alike(exported, monkeypatch):
    def calls(model):
        return [replies(model, question, 3) for question in ("", "Raft leaders", "nothing")], model.suggest("d", 5)

    with_c = calls(exported.model)
    monkeypatch.setattr("flashgram.runtime.wasm.kernel._has_wasmtime", lambda: False)
    assert calls(pickle.loads(pickle.dumps(exported.model))) == with_c
