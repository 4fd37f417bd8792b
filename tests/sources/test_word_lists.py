"""Word lists and wordfreq, from reading to the exported model."""

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.wordlist import is_word_list, read_with_word_lists

COUNTS = {"ok": 1200, "don't": 70, "Zoë": 3}


def counts_in(path, **options):
    corpus, [listed], _ = read_with_word_lists([str(path)], ReadOptions(**options))
    assert corpus is None
    return listed.counts


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("plain.txt", "ok 1200\ndon't 70\nZoë 3\n".encode()),
        ("uniq.txt", "   1200 ok\n     70 don't\n      3 Zoë".encode()),
        ("excel.csv", '\ufeffword,count\r\nok,"1,200"\r\n"don’t",70\r\nZoë,3\r\n'.encode()),
        ("german.CSV", "Wort;Anzahl\nZoe\u0308;3\nok;1200\ndon't;70\nnever;0\n".encode()),
        ("french.csv", "mot;n;\nok;1\u202f200;\n;;\ndon't;70;\nZoë;3;\n".encode()),
        ("unicode.tsv", "# my words\n\nok\t1000\ndon't\t70.0\nZoë\t3\nok\t2e2\n".encode("utf-16")),
        ("dots.csv", "Wort;Anzahl\nok;1.200\ndon't;70\nZoë;3\nGesamtergebnis;1.273\n".encode()),
        ("commas.csv", "ok;1.200,0\ndon't;70,0\nZoë;3,0\n".encode()),
        ("sum.csv", "My words,\nOf May,\n,\nword,n\nok,1200\ndon't,70\nZoë,3\nTotal:,1273\nAverage,424\n".encode()),
        ("wide.csv", 'Id,Word,Kind,Frequency,Share\n5,ok,x,"1,200",9\n2,don\'t,y,70,8\n9,**Zoë**,z,3,1\n'.encode()),
        ("sum first.txt", "TOTAL 2000\nok 1 200\ndon't 70\nZoë 3\n".encode()),
        ("unnamed sum.txt", "ok 1200\ndon't 70\nZoë 3\nYhteensä 1273\n".encode()),
        ("ranked.tsv", "#\tword\tn\n7\tok\t1200\n8\tdon't\t70\n9\tZoë\t3\n\tTotal\t1273\n".encode()),
    ],
)
def test_lists_as_they_are_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(counts_in(tmp_path / name).items()) == list(COUNTS.items())


@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        ("a 1.234.567\nb 987.654\nc 512", [1234567, 987654, 512]),
        ("a 12,34,567\nb 987,654\nc 512", [1234567, 987654, 512]),
        ("a 987.654\nb 2\nc 0.25", [987.654, 2, 0.25]),
        ("a;5,125%\nb;2%\nc;0,25%", [5.125, 2, 0.25]),
        ("all 90\nthe 80\nof 70\ntotal 8", [90, 80, 70, 8]),
    ],
)
def test_the_whole_list_decides_how_a_number_is_read(tmp_path, rows, counts):
    (tmp_path / "list.txt").write_text(rows)
    assert list(counts_in(tmp_path / "list.txt").values()) == counts


def test_numbers_that_contradict_each_other_are_named(tmp_path):
    (tmp_path / "list.txt").write_text("a 0.5\nb 1.234.567\n")
    with pytest.raises(FlashgramError, match=r"line 2: 1\.234\.567"):
        counts_in(tmp_path / "list.txt")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello\nthere\n",
        "See you at 5\nI am in room 12\nCall 110\n",
        "1 2\n3 4\n",
        "1. milk\n2. eggs\n3. tea\n",
        "1 a\n2 b\n3 c",
    ],
)
def test_other_texts_are_no_lists(tmp_path, text):
    (tmp_path / "notes.txt").write_text(text)
    assert not is_word_list(str(tmp_path / "notes.txt"))


@pytest.mark.parametrize("row", ["thanks many", "thanks 3 times", "thanks,about 3", "thanks -3"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "list.txt").write_text("ok 5\n" * 9 + row)
    with pytest.raises(FlashgramError, match=r"list\.txt is a word list, but line 10 is not"):
        counts_in(tmp_path / "list.txt")


def test_a_bad_first_row_is_not_taken_for_the_head(tmp_path):
    (tmp_path / "list.csv").write_text("word,count\nthe,n/a\n" + "ok,5\n" * 9)
    with pytest.raises(FlashgramError, match="line 2 is not"):
        counts_in(tmp_path / "list.csv")


def test_bans_and_privacy_rules_hold(tmp_path):
    (tmp_path / "list.txt").write_text("ok 9\nBob 8\nbob's 7\nada@example.org 6\nyes 5\n")
    (tmp_path / "ban.txt").write_text("bob\n")
    assert counts_in(tmp_path / "list.txt", ban=[tmp_path / "ban.txt"]) == {"ok": 9, "yes": 5}


def test_wordfreq_alone_gives_everyday_words_and_its_licence(tmp_path):
    exported = flashgram.export("wordfreq:en", tmp_path / "out", budget=5000)
    assert [exported.model.suggest(text, 1)[0].word for text in ("", "than", "i'")] == ["the", "than", "I'm"]
    assert {"ok", "thanks", "00", "0.0"} & set(exported.model.words) == {"ok", "thanks"}
    assert "CC BY-SA 4.0" in " ".join(exported.notes) + (tmp_path / "out" / "CREDITS.txt").read_text()
    with pytest.raises(FlashgramError, match=r"no language 'xx'\. It has ar, "):
        flashgram.export("wordfreq:xx", tmp_path / "other")


def test_a_list_adds_words_to_a_text_and_weights_set_its_share(tmp_path):
    (tmp_path / "list.txt").write_text("thanks 300\nok 600\nthere 100\n")
    (tmp_path / "own.txt").write_text("".join(f"Station {n} calling base over\n" for n in range(40)) + "in Quito\n" * 2)
    sources, models = [tmp_path / "list.txt", tmp_path / "own.txt"], []
    for weights in ("10,90", "60,40"):
        models.append(
            model := flashgram.export(sources, tmp_path / weights, budget=2000, weights=weights, rare_words=True).model
        )
        assert model.suggest("calling ", 1)[0].word == "base"
        assert [offer.word for offer in model.suggest("th", 3) + model.suggest("q", 3)] == ["thanks", "there", "Quito"]
    assert models[1].probability("ok", ["station"]) > models[0].probability("ok", ["station"])
