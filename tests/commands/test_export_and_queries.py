import io
import json
import math
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import version
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from typer.main import get_command

import flashgram as library
from flashgram.purposes import purpose_of
from flashgram_host.app import make_app
from flashgram_host.cli import main
from vaults import write_files

NOTES = {
    "Secret Diary/Okapi.md": "The cat sleeps on the mat.\nThe dog sleeps on the floor.\n%% zebra %%\n",
    "b.md": "The cat likes the dog.\nDer Käse ist gut. Mail zebra@example.org today.\n",
    "c.md": "The dog likes the cat.\nThe cat sleeps all day.\nDer Käse riecht.\n",
}


def flashgram(*arguments):
    """In this process, which saves each call the program's start-up."""
    command, results, messages = ["flashgram", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        patch("sys.argv", command),
        redirect_stdout(results),
        redirect_stderr(messages),
        pytest.raises(SystemExit) as end,
    ):
        main()
    return CompletedProcess(command, end.value.code, results.getvalue(), messages.getvalue())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    write_files(folder / "vault", NOTES | {".obsidian/app.json": "{}"})
    (folder / "report.json").write_text(flashgram("export", folder / "vault", "-o", folder / "out", "--json").stdout)
    assert flashgram("train", folder / "vault", "-o", folder / "full").returncode == 0
    return folder


@pytest.fixture(params=["out", "full"])
def model(folder, request):
    return folder / request.param


def as_json(*arguments):
    return json.loads(flashgram(*arguments, "--json").stdout)


def test_export_reports_every_byte(folder):
    report = json.loads((folder / "report.json").read_text())
    assert report["model_bytes"] == (folder / "out" / "model.bin").stat().st_size == sum(report["bytes"].values())
    assert 0 <= report["copy_rate"] <= 1 and len(report["samples"]) == 3


def test_an_export_holds_no_name_path_or_private_text(folder):
    everything = b"".join(path.read_bytes() for path in (folder / "out").rglob("*") if path.is_file()).lower()
    assert [word for word in (b"okapi", b"diary", b"zebra", folder.name.encode()) if word in everything] == []
    assert "Käse" in (folder / "out" / "vocabulary.txt").read_text("utf-8").split()


def test_export_tells_what_to_do_next(folder, tmp_path):
    result = flashgram("export", folder / "full", "-o", tmp_path / "my board", "--board", "nano", "--for", "typing")
    assert "Arduino Nano" in result.stdout and "Held-out perplexity" in result.stdout
    assert "flattered" in result.stdout
    assert f"flashgram flash '{tmp_path / 'my board'}'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing", "-o", "new"], "missing does not exist"),
        (["vault", "-o", "vault/board"], "is inside vault"),
        (["vault/b.md", "-o", "vault/board"], "is inside the vault"),
        (["~/vault", "-o", "vault/board"], "which is read"),
        (["vault", "-o", "out", "--ban", "out/vocabulary.txt"], "would replace"),
        (["vault", "-o", "new", "--budget", "10"], "--budget 10 is too small"),
        (["vault", "-o", "new", "--budget", "40000"], "cannot fit"),
        (["vault", "-o", "new", "--name", "mine"], "--name is for a library"),
        (["full", "-o", "new", "--for", "messages"], "needs whole messages"),
        (["-o", "new"], "no export to repeat"),
        (["vault", "-o", "new", "--exclude", "Secret Dairy"], "Secret Diary"),
        (["vault", "full", "-o", "new"], "cannot be mixed"),
        (["full", "-o", "new", "--exclude", "x"], "Give them to `flashgram train`"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))  # the home folder on Windows
    before = set(folder.rglob("*"))
    result = flashgram("export", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert set(folder.rglob("*")) == before


def test_an_export_is_not_read_as_notes(folder):
    assert "skipped: 1 exported by flashgram" in flashgram("text", folder / "out").stderr


def test_wildcards_are_expanded_in_sources_alone(folder, monkeypatch):
    monkeypatch.chdir(folder / "vault")
    assert "Read 2 files" in flashgram("text", "*.md").stderr
    assert "Read 1 file" in flashgram("text", ".", "--exclude", "?.md").stderr
    assert as_json("generate", folder / "out", "*")[0]["prompt"] == "*"


def test_export_warns_of_what_is_easily_overlooked(tmp_path):
    write_files(tmp_path, {"a.md": "Hello world. Hello world."})
    result = flashgram("export", tmp_path / "a.md", "-o", tmp_path / "out", "--budget", 27_000, "--classes", 50)
    assert "beside the console" in result.stderr and "fills only" in result.stderr


def test_only_typed_options_replace_the_remembered_ones(tmp_path):
    write_files(tmp_path, {"a.txt": "a b a\n"})
    first = as_json("export", tmp_path / "a.txt", "-o", tmp_path / "out", "--tokenized", "--board", "nano", "--library")
    again = flashgram("export", "-o", tmp_path / "out", "--json")
    assert json.loads(again.stdout) == first
    assert f"Repeated the last export, from {tmp_path / 'a.txt'}" in again.stderr
    assert library.load(tmp_path / "out").splitting == "tokenized"


@pytest.mark.parametrize("command", ["export", "train"])
def test_the_library_takes_every_option_of_the_command(command, tmp_path):
    parameters = get_command(make_app()).commands[command].params
    options = {parameter.name: parameter.default for parameter in parameters if parameter.name != "as_json"}
    options |= {"sources": "The cat is here.\n" * 4, "output": tmp_path / "out"}
    getattr(library, command)(**options)
    with pytest.raises(TypeError, match="exlude"):
        getattr(library, command)(**options, exlude="Diary")


def test_the_library_prints_nothing(folder, tmp_path, capfd):
    exported = library.export(folder / "vault", tmp_path / "out")
    trained = library.train([folder / "vault"], tmp_path / "full")
    assert capfd.readouterr() == ("", "")
    assert exported.model.image == (folder / "out" / "model.bin").read_bytes()
    assert (tmp_path / "full").read_bytes() == (folder / "full").read_bytes()
    assert trained.words == library.load(folder / "full").words


def test_eval_says_when_the_model_learned_from_the_text(folder, model, tmp_path):
    learned = flashgram("eval", model, folder / "vault", "--json")
    assert json.loads(learned.stdout)["learned_share"] == 1 and "learned from 100% of this text" in learned.stderr
    (tmp_path / "new.txt").write_text("The dog sleeps all day.")
    assert "learned" not in flashgram("eval", model, tmp_path / "new.txt").stderr


def test_an_export_for_messages_reports_its_packing_and_knows_its_messages(tmp_path):
    chat = write_files(tmp_path, {"chat.txt": "".join(f"Hi. See you at {n % 12}? Bus {n}!\n" for n in range(80))})
    report = as_json("export", chat / "chat.txt", "-o", tmp_path / "out", "--for", "messages", "--budget", 2000)
    assert report["purpose"] == "messages" and 0 < report["held_out_bits"] < 8
    assert as_json("eval", tmp_path / "out", chat / "chat.txt")["learned_share"] == 1


def test_eval_says_when_it_cannot_tell(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("FLASHGRAM_DATA", str(tmp_path / "another computer"))
    result = flashgram("eval", folder / "out", folder / "vault", "--json")
    assert json.loads(result.stdout)["learned_share"] is None and "no record" in result.stderr
    library.export(folder / "full", tmp_path / "out")
    assert as_json("eval", tmp_path / "out" / "model.bin", folder / "vault")["learned_share"] == 1


def test_mostly_unknown_text_gets_no_perplexity(model, tmp_path):
    (tmp_path / "gibberish.md").write_text("Xqz.\n\nWvk, jjh.\n")
    figures = as_json("eval", model, tmp_path / "gibberish.md")
    assert (figures["perplexity"], figures["adjusted_perplexity"]) == (None, None)
    assert flashgram("score", model, "xqz wvk").stdout.endswith("perplexity none\n")


def test_a_figure_that_misleads_comes_with_a_warning(folder):
    assert "flatters" in flashgram("score", folder / "out", "xqz wvk").stderr
    assert flashgram("score", folder / "out", "the cat").stderr == ""
    assert "made without --tokenized" in flashgram("eval", folder / "out", folder / "vault", "--tokenized").stderr


def test_the_version_is_shown():
    assert flashgram("--version").stdout == f"flashgram {version('flashgram')}\n"


def test_generate_gives_what_the_console_answers(folder):
    lines = as_json("generate", folder / "out", "THE", "--seed", 7, "--temperature", 0.8, "--count", 3)
    image = (folder / "out" / "model.bin").read_bytes()
    console = purpose_of(image).console(image)
    console.feed(b"/seed 7\n/temp 0.8\n")
    assert [line["continuation"] for line in lines] == [console.feed(b"THE\n").decode().split("\r\n")[0] for _ in lines]


def test_greedy_takes_the_first_of_next(model):
    assert as_json("next", model, "likes")[0]["word"] == "the"
    assert flashgram("generate", model, "likes", "--temperature", 0, "--length", 1).stdout == "the\n"


def test_suggest_completes_a_word(model):
    assert flashgram("suggest", model, "der kä").stdout.split()[0] == "Käse"


def test_score_and_eval_agree_with_the_python_interface(model, tmp_path):
    words, loaded = ["the", "cat", "purrs", "."], library.load(model)
    each = [loaded.probability(word, words[:place]) for place, word in enumerate([*words, None])]
    scored = as_json("score", model, "The cat purrs.")
    assert [step["probability"] for step in scored["words"]] == each
    assert [step["known"] for step in scored["words"]] == [True, True, False, True, True]
    (tmp_path / "test.txt").write_text("The cat purrs.\n")
    assert as_json("eval", model, tmp_path / "test.txt")["perplexity"] == pytest.approx(math.prod(each) ** (-1 / 5))


def test_eval_scores_with_a_memory(folder, tmp_path):
    words, loaded = ["floor", "the", "floor", "the", "floor"], library.load(folder / "out", memory=128)
    each = [loaded.probability(word, words[:place]) for place, word in enumerate([*words, None])]
    (tmp_path / "test.txt").write_text(" ".join(words))
    with_memory = as_json("eval", folder / "out", tmp_path / "test.txt", "--memory", 128)["perplexity"]
    assert with_memory == pytest.approx(math.prod(each) ** (-1 / 6))
    assert with_memory != as_json("eval", folder / "out", tmp_path / "test.txt")["perplexity"]
    with pytest.raises(library.FlashgramError, match="Only an export has a memory"):
        library.load(folder / "full", memory=128)


def test_adjusted_perplexity_shares_the_unknown_word_among_the_missing_types(tmp_path):
    write_files(tmp_path, {"train.txt": "a b a b a b c\na b d\n", "test.txt": "a d x\n"})
    flashgram("export", tmp_path / "train.txt", "--tokenized", "--vocab", 2, "-o", tmp_path / "out")
    figures = as_json("eval", tmp_path / "out", tmp_path / "test.txt", "--tokenized")
    assert figures["adjusted_perplexity"] == pytest.approx(figures["perplexity"] * (2 + 1) ** (2 / 4))


def test_keystroke_savings(model, tmp_path):
    (tmp_path / "test.txt").write_text("The cat purrs 42.\n")
    savings = as_json("eval", model, tmp_path / "test.txt", "--keystrokes")["keystroke_savings"]
    assert savings == pytest.approx((3 + 3) / (4 + 4 + 6))
