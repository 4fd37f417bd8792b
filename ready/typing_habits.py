"""Turn tidy sentences into messages as people type them: in small letters, clipped, run together and with slips."""

import random
import re
import string
from dataclasses import dataclass

from flashgram.purposes.messages.stand_ins import EMOJI

SHORT_FORMS = {
    "you": "u", "your": "ur", "you're": "ur", "are": "r", "please": "pls", "thanks": "thx", "okay": "ok",
    "ok": "k okay", "tomorrow": "tmr tmrw", "because": "cos coz cuz", "and": "n &", "to": "to to to to to to 2",
    "for": "for for for for 4", "see": "see c", "why": "why y", "message": "msg", "people": "ppl", "about": "abt",
    "yes": "ya yeah yup yep", "yeah": "ya yea", "minutes": "mins min",
    "though": "tho", "be": "be be b", "before": "b4", "going to": "gonna", "want to": "wanna", "don't know": "dunno",
}  # fmt: skip
"""Abbreviations that people mean. They may become a model's words."""
_RESPELLINGS = {
    "what": "wat wht", "that": "tat dat", "the": "the d da", "have": "hav hv", "don't": "dun dnt", "just": "jus juz",
    "will": "wil", "good": "gud gd", "know": "kno", "sorry": "sry", "then": "den", "should": "shd", "with": "wit",
    "love": "luv", "later": "ltr l8r", "right": "rite", "today": "2day", "never": "nvr", "night": "nite",
    "please": "plz", "thanks": "thanx", "ok": "okie",
}  # fmt: skip
"""These only teach the letter model."""
OPENERS = ["haha", "haha", "haha", "lol", "lol", "ok", "ok", "oh", "oh", "hey", "hey", "yeah", "hi", "hmm", "hahaha"]
OPENERS += ["yup", "ya", "so", "but", "then", "eh", "ah", "hehe", "okay", "no", "yes", "wow", "sorry", "btw", "omg"]
CLOSERS = ["haha", "haha", "haha", "lol", "lol", "hahaha", "hehe", "ok", "too", "now", "then", "already", "dear", "man"]
_SMILEYS = [
    ":)",
    ":)",
    ":)",
    ":)",
    ":-)",
    ":-)",
    ":D",
    ":D",
    ":P",
    ":p",
    ":(",
    ":(",
    ";)",
    "=)",
    ":/",
    "<3",
    "^^",
    "xD",
]
_FACES = [
    *"👍👍👍👍👋👋👋😂😂🤣😁😁😀😊😊🙂😉😅😅😄😃😆😎🤔🙏👌🤝💪🔥🎉☕👀😢😭😍😘🥳🫡🤷😜🙃😴🤗✅📡🌞",
    "❤️",
    "☀️",
    "✌️",
    "👍🏻",
]
_SIGNS = [*"🤖🤖📡📡📶📶✅✅🏓📍🔋📻🛰🌡💧💨⏰🕒📊🔔🟢🔴⚡🐇", "⚠️", "☀️", "☁️", "🌡️", "➡️"]
_LOOKALIKES = str.maketrans("аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX")
"""Latin letters take one byte, so some radio apps send them for the Cyrillic ones that look the same."""
_TEXTBOOK_NAME = re.compile(r"\b(Tom|Mary|Sami|Layla|Том|Мэри)(?:а|у|ом)?\b")
_CYRILLIC = re.compile("[а-я]")
_WORD = re.compile(r"going to|want to|don't know|[^\W\d]+(?:'\w+)?")
_CHOICE, _SLOT = re.compile(r"\{(.*?)\}"), re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class Habits:
    """The share of the messages that show each habit."""

    run_on: float = 0.35
    filler: float = 0.15
    small_letters: float = 0.16
    short_forms: float = 0.35
    no_apostrophes: float = 0.35
    no_stop: float = 0.4
    dots: float = 0.15
    no_spaces: float = 0.1
    smiley: float = 0.1
    emoji: float = 0.03
    lookalikes: float = 0.15
    odd_words: float = 0.12
    """Of the words: slips, slang and names."""


class Typist:
    def __init__(
        self, habits: Habits, names: list[str], foreign_words: list[str], english_words: set[str], seed: int
    ) -> None:
        self._habits, self._names, self._foreign_words = habits, names, foreign_words
        self._english_words = english_words
        self.random = random.Random(seed)

    def filled(self, template: str) -> str:
        """With one of each {this|that}, and something for each <slot>."""
        chosen = _CHOICE.sub(lambda match: self.random.choice(match[1].split("|")), template)
        return _TEXTBOOK_NAME.sub(lambda _: self._slot("name"), _SLOT.sub(lambda match: self._slot(match[1]), chosen))

    def message(self, sentence: str, others: list[str], is_english: bool) -> str:
        """Some of the others may follow it."""
        habits, chance, pick = self._habits, self._chance, self.random.choice
        sentences = [sentence]
        while chance(habits.run_on):
            sentences.append(pick(others))
        sentences = [self.filled(each) for each in sentences]
        if is_english and chance(habits.filler):
            sentences[0] = pick(OPENERS).title() + pick([" ", " ", ", ", ". "]) + sentences[0]
            sentences[0] = re.sub(r"(?<=[^.] )(?!I\b)[A-Z]", lambda match: match[0].lower(), sentences[0], count=1)
        if is_english and chance(habits.filler):
            last, closer = sentences.pop(), pick(CLOSERS)
            sentences += pick(
                [[f"{last.rstrip('.?!')} {closer}{last[len(last.rstrip('.?!')) :]}"], [last, closer.title() + "."]]
            )
        text = " ".join(
            [*(each if each[-1] in ".?!" else each + pick(".,.!") for each in sentences[:-1]), sentences[-1]]
        )
        return self._with_ending(self._punctuated(self._spelled(text, is_english)))

    def _spelled(self, text: str, is_english: bool) -> str:
        habits, chance = self._habits, self._chance
        shortens, respells = is_english and chance(habits.short_forms), chance(0.4)

        def respelled(match: re.Match[str]) -> str:
            word = match[0]
            forms = SHORT_FORMS.get(word.lower(), "") + " " + _RESPELLINGS.get(word.lower(), "") * respells
            if shortens and forms.strip() and chance(0.7):
                form = self.random.choice(forms.split())
                return form.capitalize() if word[0].isupper() else form
            return self._odd(word) if chance(habits.odd_words) else word

        text = _WORD.sub(respelled, text)
        if chance(habits.no_apostrophes):
            text = text.replace("'", "")
        elif chance(habits.emoji * 2):  # as phones with emoji do
            text = text.replace("'", "’")
        if chance(0.7):
            text = text.replace("ё", "е")
        if chance(habits.small_letters):
            text = text.lower()
        elif chance(habits.small_letters):
            text = text[0] + text[1:].lower()
        elif chance(0.02):
            text = text.upper()
        elif chance(0.01):
            text = text.title()
        return text.translate(_LOOKALIKES) if _CYRILLIC.search(text) and chance(habits.lookalikes) else text

    def _odd(self, word: str) -> str:
        at, pick = self.random.randrange(len(word)), self.random.choice
        slips = [
            word[: max(3, at)],
            word[0] + re.sub("[aeiou]", "", word[1:]),
            word[: at or 1] + word[at + 1 :],
            word + word[-1] * self.random.randint(1, 2),
            word.removesuffix("g") if word.endswith("ing") else word[:at] + word[at] + word[at:],
        ]
        odd = pick(slips if not word.isascii() or self._chance(0.4) else self._foreign_words)
        if odd.lower() in self._english_words:  # the model would learn to suggest it there
            return word
        return (
            odd
            if odd in slips
            else pick([f"{word} {odd}", f"{word} {odd}", odd if word.islower() else pick(self._names)])
        )

    def _punctuated(self, text: str) -> str:
        habits, chance, pick = self._habits, self._chance, self.random.choice
        if chance(habits.dots):
            text = re.sub(r"[.,](?= |$)", pick(["..", "..", "...", "...", "...."]), text)
        elif chance(0.5):
            text = text.replace(", ", pick([" ", " ", " ", ". "]))
        if chance(habits.no_spaces):
            text = re.sub(r"(?<=[.,?!]) ", "", text)
        if chance(0.03):
            text = re.sub(r"(?=[?!])", " ", text)
        return re.sub(r"([?!])$", pick([r"\1\1", r"\1\1\1", ""]), text) if chance(0.15) else text

    def _with_ending(self, text: str) -> str:
        habits, chance, pick = self._habits, self._chance, self.random.choice
        if re.search(r"\w\.$", text):
            text = text[:-1] + ("" if chance(habits.no_stop) else pick("....!"))
        if _CYRILLIC.search(text) and chance(0.1):
            return text.rstrip(".") + pick([")", ")", ")", "))", ")))", " )", "("])
        if chance(habits.smiley):
            return text + pick([" ", " ", ""]) + pick(_SMILEYS)
        if chance(habits.emoji):
            return text + pick([" ", " ", ""]) + self._slot("emoji") * pick([1, 1, 1, 1, 2, 3])
        return text + " " * chance(0.02)  # as a phone's keyboard leaves it

    def _slot(self, name: str) -> str:
        pick, between = self.random.choice, self.random.randint

        def some(letters: str, count: int) -> str:
            return "".join(self.random.choices(letters, k=count))

        capitals, hour = string.ascii_uppercase, between(1, 12)
        makers = {
            "n": lambda: pick("0111222233334445556789"),
            "minutes": lambda: pick([10, 15, 20, 30, between(10, 59), between(10, 59)]),
            "percent": lambda: between(30, 100),
            "number": lambda: between(10, pick([99, 300, 999])),
            "decimal": lambda: f"{between(0, 30)}.{some(string.digits, between(1, 2))}",
            "volts": lambda: f"{between(330, 420) / 100:.2f}",
            "snr": lambda: f"{between(-80, 48) / 4:.{between(1, 2)}f}",
            "rssi": lambda: between(-125, -40),
            "coordinate": lambda: f"{between(-90, 90)}.{some(string.digits, between(4, 6))}",
            "hour": lambda: hour,
            "time": lambda: f"{hour}{pick(['', 'pm', 'pm', 'am', ' pm', '.30', ':30', '30', ':00', ':15', '.45'])}",
            "clock": lambda: f"{between(0, 23):02}:{between(0, 59):02}",
            "date": lambda: pick(["{2}-{1:02}-{0:02}", "{0:02}.{1:02}.{2}", "{1:02}/{0:02}/{2}"]).format(
                between(1, 31), hour, between(2025, 2030)
            ),
            "day": lambda: pick(["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"])[
                : pick([3, 9])
            ],
            "hex": lambda: some("0123456789abcdef", 4),
            "call": lambda: some(capitals, between(1, 2)) + some(string.digits, 1) + some(capitals, between(2, 3)),
            "locator": lambda: pick("EFIJJK") + pick("MNOO") + some(string.digits, 2) + some(capitals[:24], 2),
            "name": lambda: pick(self._names),
            "place": lambda: pick(self._names),
            "место": lambda: (
                (some("бвгдклмнпрст", 1) + some("аеиоу", 1) + some("бвдклмнрстш", between(1, 2))).title()
                + pick(["ово", "ино", "евка", "ский", "ск", "ки", "ое", "ая"])
            ),
            "link": lambda: f"https://{pick(self._names).lower()}.{pick(['com', 'org', 'net', 'ru', 'de'])}/",
            "emoji": lambda: pick(_FACES if self._chance(0.75) else EMOJI),
            "sign": lambda: pick(_SIGNS if self._chance(0.8) else EMOJI),
            "bar": lambda: "|",
        }
        return str(makers[name]())

    def _chance(self, share: float) -> bool:
        return self.random.random() < share
