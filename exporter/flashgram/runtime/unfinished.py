"""The word that is still being typed, for any model, by the rules that a board follows."""

from flashgram.image.alphabet import pack_alphabet
from flashgram.image.letters import Letters
from flashgram.text.corpus.tokenizer import Splitting, normalize


def word_start(text: str, splitting: Splitting) -> int:
    """Where the word begins that a suggestion replaces: the end of the text, if that is a space or punctuation."""
    as_read = str if splitting is Splitting.TOKENIZED else normalize
    typed = as_read(text).encode(errors="replace")
    word = Letters(*pack_alphabet([typed.decode()], splitting)).split_unfinished(typed)[1].decode()
    starts = reversed(range(len(text) + 1))  # normalizing may have joined or dropped characters
    return next((start for start in starts if as_read(text[start:]) == word), len(text) - len(word))


def as_suggested(word: str, begun: str, splitting: Splitting) -> str:
    """With the capitals of its beginning, as that was typed."""
    if splitting is Splitting.TOKENIZED or begun == begun.lower():
        return word
    typed = normalize(begun).encode(errors="replace")
    return Letters(*pack_alphabet([word, typed.decode()], splitting)).with_capitals_of(typed, word.encode()).decode()
