import pytest
from typer.testing import CliRunner

from flashgram import FlashgramError
from flashgram.lab import storage, training
from flashgram.lab.options import Smoothing
from flashgram.text.tokenizer import Splitting
from flashgram_host.app import make_app
from vaults import write_files


def run(*arguments):
    return CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"vault/a.md": "The cat doesn't sit.\n", "vault/b.md": "The *dog* sits.\n"})


def test_train_learns_from_every_note(folder):
    result = run("train", "vault", "-o", "model")
    model = storage.load_model(folder / "model")
    assert result.stdout.splitlines()[0] == "Order 3, modified-kneser-ney, 7 words"
    assert (model.order, model.smoother.smoothing) == (3, Smoothing.MODIFIED_KNESER_NEY)
    assert set(model.words) == {"the", "cat", "doesn't", "sit", "dog", "sits", "."}


def test_train_with_nltks_tokenizer(folder):
    run("train", "vault", "-o", "model", "--nltk", "--order", 2, "--smoothing", "mle")
    model = storage.load_model(folder / "model")
    assert model.splitting is Splitting.NLTK
    assert model.probability("n't", ["does"]) == 1
    assert model.next_words("cat doesn't", 1)[0].word == "sit"


def test_train_passes_its_settings_on(folder):
    run("train", "vault", "-o", "model", "--smoothing", "add-k", "--k", 0.25)
    assert storage.load_model(folder / "model").smoother.k == 0.25
    run("train", "vault", "-o", "model", "--smoothing", "absolute", "--discount", 0.5, "--order", 1)
    assert storage.load_model(folder / "model").smoother.discounts == ((0.5, 0.5, 0.5),)


@pytest.mark.parametrize("command", ["train", "study"])
@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("vault", "vault/new", "inside vault"),
        ("vault", "link/new", "inside vault"),
        ("vault/a.md", "vault/../vault/a.md", "also a source"),
        ("vault/a.md", "vault/b.md", "exists and is not"),
        ("vault/a.md", "vault", "is a folder"),
    ],
)
def test_nothing_of_the_users_is_overwritten(folder, command, source, output, message):
    (folder / "link").symlink_to("vault")
    before = {path: path.read_bytes() for path in (folder / "vault").iterdir()}
    with pytest.raises(FlashgramError, match=message):
        run(command, source, "-o", output)
    assert {path: path.read_bytes() for path in (folder / "vault").iterdir()} == before


def test_an_empty_file_or_a_damaged_model_is_replaced(folder):
    (folder / "model").touch()
    run("train", "vault", "-o", "model")
    whole = (folder / "model").read_bytes()
    (folder / "model").write_bytes(whole[:100])
    run("train", "vault", "-o", "model")
    assert (folder / "model").read_bytes() == whole


def test_a_failure_leaves_the_old_model_whole(folder, monkeypatch):
    def run_out(*_):
        raise MemoryError

    run("train", "vault", "-o", "model")
    monkeypatch.setattr(training, "count_ngrams", run_out)
    with pytest.raises(FlashgramError, match="Out of memory"):
        run("train", "vault", "-o", "model", "--order", 5)
    assert storage.load_model(folder / "model").order == 3
    assert sorted(path.name for path in folder.iterdir()) == ["model", "vault"]


def test_arpa_replaces_only_its_own_files(folder):
    write_files(folder, {"theirs.arpa": "\\data\\\nngram 1=0\n"})
    run("train", "vault", "-o", "model")
    for _ in range(2):
        run("arpa", "model", "-o", "ours.arpa")
    assert "<s> the cat\n" in (folder / "ours.arpa").read_text()
    for output, message in (("theirs.arpa", "exists and is not"), ("model", "also a source")):
        with pytest.raises(FlashgramError, match=message):
            run("arpa", "model", "-o", output)
