"""Labelled secrets, telephone numbers and ambiguous comments. Every value here is made up."""

import re

import pytest

from flashgram.text.corpus import GAP
from flashgram.text.privacy.addresses import scrubbed
from flashgram.text.report import Guesswork
from vaults import read, read_text, write_files

BOTH = pytest.mark.parametrize("name", ["Note.md", "note.txt"])

# What stands in braces is deleted, and all else stays.
MARKED = """
Password: {purple zebra climbs every okapi, twice}
Password: {Mr. Zebra! Okapi}
Password: {zebra okapi}. The kettle is on the stove.
Wifi password (guests) = {purple zebra}
Password router: {zebra}
Password - {purple zebra}
Password for my old bank account: {purple zebra}
Seed phrase: {zebra okapi tapir yak gnu elk}
api key: {tulip for the box here}
The wifi password is {purple zebra}, so try it
The password is {'purple zebra'} today
The password for the router is {Winter25} now
the password for netflix {Zebra2028} works
The passphrase is {correct horse battery staple}.
Passwort fürs WLAN: {zebra blau}
Le code wifi : {zebra2020}
Wi-Fi: {HomeNet / zebra2020}
Kod do drzwi: {4821}
The password is long enough. Pin: GPIO13
Login password: {purple zebra}
Routerpasswort: {lila Zebra}
Das WLAN-Passwort lautet {Sonnenblume}.
Mot de passe du wifi : {zèbre violet}
Le mot de passe est {tournesol}.
La contraseña del wifi es {cebra2023} hoy
Senha do banco: {zebra roxa}
Wachtwoord: {paarse zebra}
Hasło do wifi: {zebra}
Lösenord: {zebra}
Salasana: {seepra}
Wifi şifresi: {mor zebra}
Пароль от вайфая: {фиолетовая зебра}
Мой пароль — {зебра}
Κωδικός: {ζέβρα}
密码是{Okapi2024}，别忘了
wifi密码{okapi2024}
我的密码：{紫色斑马}
パスワードは{zebra2024}
비밀번호는 {zebra2024}
كلمة المرور: {zebra}
Mật khẩu: {zebra}
Door code: {4821}
The gate code is {48 21} tonight
Alarm code {4821#} at the door
Türcode: {A48B21}
Safe combination: {12-34-56}
Код от подъезда: {4821}
Your code is {482193}.
The code is {A48B21} today
Door code: {star and moon}
Secret: {tulip}
PIN for the card: {4821}, CVV {123}
Call {612 34 56 78} or {98765 43210} or {(11) 91234-5678} or {347 123 4567}
Tel. {9123 4567}, call me at {555-0142}, or {+65 9123 4567}
On 01.02.2024 {0660 1234567} rang, and {+44 (0)20 7946 0958} too, and {06.12.34.56.78}
Room 12 {202-555-0142} today
电话{138-0013-8000}找我
{C:\\Notes}を使う場合は{C:\\Users\\太郎\\秘密.txt}を開く
詳細は{https://example.org/a}を見て、ファイルは{/home/taro/plan}にある
See {Example.MUSEUM} or {приклад.укр} or {Shop.Example.Com}
Password hashing: a way to store less
The password is stored as a hash, and a password is not a key.
Password - a word that opens a door
Das Passwort ist zu kurz. Der Code ist gut. Passwortmanager: ein Programm
The code is 404, the area code: it varies a lot from place to place
Pin 13: light. Pin mode: 1000 ohms. The bypass: 2 lanes. Er desenha: casas
In 1914-1918, at 299 792 458 m/s, from 12.03.2031 - 14.03.2031, 0 1 2 3 5 8 13 21 34
Bits 0000 1111 0101, sizes 1024 2048 4096, 100 200 300 400, 0.125 0.250 0.500, +10 000 000
It is 2.147.483.648 and late.So we go..ok
""".strip().split("\n")


@pytest.mark.parametrize("line", MARKED)
def test_what_is_deleted_from_a_line(line):
    assert scrubbed(re.sub("[{}]", "", line)) == re.sub("{.*?}", GAP, line)


@BOTH
@pytest.mark.parametrize(
    "secrets",
    [
        "## Passwords\n\n- Films: Zebra2028\n- Bank: okapi\n  - old: purple zebra",
        "## 🔑 My old wifi passwords\nhome okapi\n\n### Zebra bank\n\nThis is how it goes.\n\n1. okapi",
        "## Logins and PINs\n\n| Site | Word |\n|-|-|\n| Zebra | okapi |",
        "**Passwörter:**\n- zebra\n\n- okapi",
        "Here are the passwords:\n\nFilms: zebra\nBank: okapi",
        "Пароли\n======\nzebra\nokapi",
        "- Shopping\n- Recovery codes\n    - zebra one\n    - okapi two",
        "## Passwords for the shop\n\n- zebra",
        "## Door codes (old)\n\nThe zebra gate takes 4821.",
        "Password:\n\npurple zebra okapi",
        "What is the wifi password?\nzebra",
        "Password: Zebra! Okapi climbs",
    ],
)
def test_secrets_under_a_label(tmp_path, secrets, name):
    text = " ".join(read_text(tmp_path, f"{secrets}\n\n## Garden\n\n- beans are up", name))
    assert not re.search("zebra|okapi", text) and text.endswith("garden beans are up")


@pytest.mark.parametrize(
    ("note", "prose"),
    [
        ("# Passwords\nA long one is harder to guess.\n- zebra", "passwords / a long one is harder to guess ."),
        ("- Passwords\n  - zebra\n- Milk\n  - oat", "passwords / milk / oat"),
        ("Passwords:\n- zebra\n\nShopping\n- milk", "passwords : / shopping / milk"),
        (
            "# Password managers\n- keep them\n# Pins\n- 13 is the light",
            "password managers / keep them / pins / 13 is the light",
        ),
        ("> Passwords\n> - zebra\n\nA | B\n-|-\nc | d", "passwords / a / b / c / d"),
        ("Site | Password\n-|-\nMail | purple zebra", "site / password / mail"),
        ("Key | Value\n-|-\nPassword | purple zebra\nUser | me", "key / value / password / user / me"),
    ],
)
def test_where_a_list_of_secrets_ends(tmp_path, note, prose):
    assert " / ".join(read_text(tmp_path, note)) == prose


@pytest.mark.parametrize("note", ["---\npassword: zebra\n---", "Type `password: zebra`", "Use password **zebra7**"])
def test_a_secret_in_deleted_markup_leaves_the_rest_of_the_note(tmp_path, note):
    assert "zebra" not in " ".join(read_text(tmp_path, f"{note}\n\nTry {re.search(r'zebra7?', note)[0]} first"))


def test_a_notes_name_is_a_heading_too(tmp_path):
    corpus, report = read(write_files(tmp_path, {"Passwords.md": "- Bank: okapi", "b.md": "open"}))
    assert (corpus.words[2:], report.guesses) == (["open"], {Guesswork.SECRETS: [str(tmp_path / "Passwords.md")]})


@BOTH
@pytest.mark.parametrize(
    "text",
    [
        "100%% sure.\n\n%%\nzebra\n%%\n\nShe is 50%% sure.",
        "100%% sure %% zebra %% and 50%% too",
        "100%% sure %% zebra\nzebra\n%%",
        "a %% b\n\n%%\nzebra\n%%\n\nc %% d",
        "a %% b\n\n%% zebra %%\n\nc %% d",
        "a %% b\n%%\nzebra\n%%\nc %% d",
        "%% forgot to close\n\ntext\n\n%%\nzebra\n%%",
        "%% forgot to close\n\ntext %% zebra %% more",
        "%% zebra\n\ntext\n\n%% zebra\nzebra",
        "%%\nouter %% zebra %% outer\n%%",
        "%% outer %% zebra %% outer %% 5%% x",
        "<!-- a <!-- zebra --> zebra -->",
    ],
)
def test_ambiguous_comment_marks_hide_the_text_and_name_the_file(tmp_path, text, name):
    corpus, report = read(write_files(tmp_path, {name: f"Start\n\n{text}"}))
    assert "start" in corpus.words and "zebra" not in corpus.words
    assert report.guesses[Guesswork.AMBIGUOUS_COMMENT] == [str(tmp_path / name)]


@BOTH
def test_clear_comments_cost_no_prose(tmp_path, name):
    text = "a %% x 5%% b %%x%%\n\n%%\nx\n\nx\n%%\nc %% x\nx %% d\n\n%% x\n\nx %%\n\ne %%\nx\n%%\n\nf"
    corpus, report = read(write_files(tmp_path, {name: text}))
    assert (corpus.words[2:], report.guesses) == (list("abcdef"), {})
