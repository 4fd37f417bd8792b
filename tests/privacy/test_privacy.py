"""Addresses, paths and keys reach no model, from notes or from plain text. Every value here is made up."""

import base64
import random
import re
import string

import pytest

from flashgram.text.corpus import GAP
from flashgram.text.privacy.addresses import scrubbed
from vaults import read_text

PRIVATE = [
    "https://example.org/a_(b)/c?d=e&f=g,h#i",
    "https://example.org/?a==b&c=#d.e/:fg:h",
    "Tr0ub4dor&3",
    "HTTP://EXAMPLE.ORG",
    "obsidian://open?vault=Diary",
    "postgres://user:word@host/db",
    "https://example.org/猫",
    "www.example.org",
    "example.museum",
    "Example.COM",
    "sub.example.co.uk/path/Page",
    "t.co/abc",
    "пример.рф",
    "localhost:8080/admin",
    "192.168.0.12:80",
    "fe80::1ff:fe23:4567:890a",
    "00:1A:2B:3C:4D:5E",
    "first.last+tag@example.org",
    "jörg@bücher.example",
    "root@server",
    "mailto:me@example.org",
    "me [at] example [dot] org",
    "me at example dot com",
    "me\u200b@exam\u00adple.org",
    "@handle",
    "/home/someone/diary",
    "~/Documents/tax",
    "/home/someone/my tax papers/2030",
    "../private/plan",
    "C:\\Users\\Some One\\My Files\\tax return.pdf",
    "/Users/Some One/Desktop/plan",
    "\\\\server\\share",
    "Diary/Monday.md",
    "sk-" + "abcdefghij" * 3,
    "ghp_" + "abcdef" * 6,
    "AKIA" + "ABCDEFGHIJKLMNOP",
    "eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln",
    "123e4567-e89b-12d3-a456-426614174000",
    "deadbeefdeadbeefdeadbeef",
    "AB1CD-EF2GH-JK3LM-NP4QR-ST5UV",
    "+43 660 123 45 67",
    "0660/1234567",
    "(202) 555-0142",
    "202 555 0142",
    "(202)555-0142",
    "0049 171 1234567",
    "138 0013 8000",
    "8 (916) 123-45-67",
    "3782 822463 10005",
    "+683 4002",
    "{ada,bob}@example.org",
    "example.com에서",
    "4111 1111 1111 1111",
    "123-45-6789",
    "1234567890",
    "00-1a-2b-3c-4d-5e",
    "router:8080",
    "tel:5550142",
    "me @ example.org",
    "Scan.PDF",
    "DE00 1234 5678 9012 3456 78",
    "-----BEGIN TEST KEY-----\nshort\n\nlines\n-----END TEST KEY-----",
]
PROSE = [
    "e.g. i.e. z.B. d.h. U.S. Ph.D. a.m. i.d.R. Dipl.-Ing.",
    "ATmega328P STM32F103C8T6 ESP32-S3-WROOM-1 74HC595 SHA-256 Node.js XMLHttpRequest getElementsByTagName",
    "and/or TCP/IP input/output/error km/h 1/2 24/7",
    "3.14159 1,000,000 2.147.483.647 1914-1918 2024-01-31 01.02.2024 10:30 v1.2.3 0.5 0.25 0.125",
    "Donaudampfschifffahrtsgesellschaftskapitän state-of-the-art 32-Bit-Mikrocontroller-Architektur",
    "The pin is 13, the password is long, the key is small. Token: a unit of text. The secret is simple.",
    "In 1990 1991 1992 1993 a password manager kept the password for the router, and its passphrase is long.",
    "Each token is 4 characters, the token is NOT kept, the private key is 256-bit. PSK: phase shift keying",
    "Private key: kept by the owner.",
    "First pass: done",
    "Look at this dot in the data: it moves.",
]


@pytest.mark.parametrize("name", ["Note.md", "note.txt"])
@pytest.mark.parametrize("private", PRIVATE)
def test_private_text_is_deleted(tmp_path, private, name):
    gap = "" if "BEGIN" in private else " <unk>"
    assert " ".join(read_text(tmp_path, f"Use {private} or not.", name)) == f"use{gap} or not ."


@pytest.mark.parametrize("line", PROSE)
def test_prose_that_looks_a_little_like_it_stays(line):
    assert scrubbed(line) == line


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("**Password:** swordfish", "password : <unk>"),
        ("Das Passwort lautet Sommer24 bis morgen", "das passwort lautet <unk> bis morgen"),
        ('WIFI_PASSWORD="open sesame" works', "wifi_password = <unk> works"),
        ("PIN: 4711", "pin : <unk>"),
        (f"Password: {'long-' * 17}tail works for a while", "password : <unk>"),
        ("Wifi password → Summer24, PIN 4821 or DB_PASS=tulip7", "wifi password → <unk>"),
        ("User/password: bob / Summer24", "user/password : <unk>"),
        ("Login: admin / Passw0rd1", "login : <unk>"),
        ("The password is: sunshine", "the password is : <unk>"),
        ("App password: abcd efgh ijkl mnop", "app password : <unk>"),
        ("2FA secret: JBSW Y3DP EHPK 3PXP", "2fa secret : <unk>"),
        ("我的密码：abc12345", "我 的 密 码 ： <unk>"),
        ("- Router password\n  - tulip", "router password"),
        ("Edit /etc/fstab for the read/write flag", "edit <unk> for the read/write flag"),
        ("Passphrase: correct horse battery staple", "passphrase : <unk>"),
        ("Password for the router: winter", "password for the router : <unk>"),
        ("The password for the router is Winter25 now", "the password for the router is <unk> now"),
        ("Mit Passwort **offen** oder Passwort (**sesam**) rein", "mit passwort <unk> oder passwort <unk> rein"),
        ('Use the password Summer24 or password "open sesame" there', "use the password <unk> or password <unk> there"),
        ("The password password: tulip", "the password password : <unk>"),
        ("password:: summer\n- api_key:: tulip77\n\nMy card [pin:: 4821] works", "my card <unk> works"),
        ("Go to example.org. Then (see www.example.org), rest.", "go to <unk> . then ( see <unk> ) , rest ."),
        ("[example.org/a](https://example.org/a) me&#64;example.org ok", "<unk> ok"),
        ("请写信给me@example.org或访问example.org吧", "请 写 信 给 <unk> 或 访 问 <unk> 吧"),
    ],
)
def test_the_words_around_it_stay(tmp_path, text, prose):
    assert read_text(tmp_path, text) == [prose]


@pytest.mark.parametrize(
    ("table", "prose"),
    [
        (
            "Site | Password\n-|-\nMail | tulip\n\nNext | Use\n-|-\nMail | rose",
            "site password mail next use mail rose",
        ),
        ("Key | Value\n-|-\n**Password:** | tulip\nUser | me", "key value password : user me"),
        ("Use | Private key\n-|-\nSigns | stays here", "use private key signs stays here"),
        ("Token | Meaning\n-|-\ncomma | pause", "token meaning comma pause"),
        ("Pin | Use\n-|-\n13 | light", "pin use 13 light"),
        ("Password | Site\n-|-\ntulip | Mail", "password"),
    ],
)
def test_a_table_labels_its_secrets(tmp_path, table, prose):
    assert " ".join(read_text(tmp_path, table)) == prose


@pytest.mark.parametrize("name", ["Note.md", "note.txt"])
@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("May 12%% x\n\ny %% it is.", "may 12 it is ."),
        ("Chapter 3%%\nx 4%%\n\nKept 5%%y%%.", "chapter 3 kept 5 ."),
        ("100%% sure.\n\n%%\nx\n%%\n\nKept.", "100 kept ."),
    ],
)
def test_a_comment_after_a_number(tmp_path, text, prose, name):
    assert " ".join(read_text(tmp_path, text, name)) == prose


@pytest.mark.parametrize(
    "line",
    [
        *(f"The password is {{{value}}} today" for value in ("Pa$$word", "sWordFish", "123", "2fast", "open_sesame")),
        "token: {aBcDeF} is mine as of now",
        "pwd: {tulip for the box}",
    ],
)
def test_a_labelled_secret_goes_from_within_a_sentence(line):
    before, secret, after = re.split("[{}]", line)
    assert scrubbed(before + secret + after) == before + GAP + after


def test_comments_in_plain_text(tmp_path):
    assert read_text(tmp_path, "One\n  %%a%%", "a.txt") == ["one"]
    text = "One %%a\n\nb%% two <!-- c --> three.\nFour <!-- d\ne"
    assert read_text(tmp_path, text, "a.txt") == ["one", "two three .", "four"]


@pytest.mark.parametrize(
    "alphabet", [string.ascii_letters + string.digits, string.ascii_lowercase + string.digits, string.hexdigits[:16]]
)
def test_random_keys_are_found(alphabet):
    generator = random.Random(1)
    keys = ["".join(generator.choices(alphabet, k=generator.randint(24, 48))) for _ in range(1000)]
    keys += [base64.b64encode(generator.randbytes(30)).decode() for _ in range(200)]
    assert [key for key in keys if scrubbed(key) != GAP] == []
