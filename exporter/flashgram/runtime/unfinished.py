"""The word that is still being typed, for any model, by the rules that a board follows."""

from flashgram.image.alphabet import alphabet_of, pack_cases, pack_kinds
from flashgram.image.letters import Letters
from flashgram.runtime.reference.kernel.prompt import with_typed_capitals
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.text.corpus.tokenizer import Splitting, normalize


def word_start(text: str, splitting: Splitting) -> int:
    """Where the word begins that a suggestion replaces: the end of the text, if that is a space or punctuation."""
    as_read = str if splitting is Splitting.TOKENIZED else normalize
    typed = as_read(text).encode(errors="replace")
    word = typed[unfinished(_letters_of(typed.decode(), splitting), typed) :].decode()
    starts = reversed(range(len(text) + 1))  # normalizing may have joined or dropped characters
    return next((start for start in starts if as_read(text[start:]) == word), len(text) - len(word))


def as_suggested(word: str, begun: str, splitting: Splitting) -> str:
    """With the capitals of its beginning, as that was typed."""
    if splitting is Splitting.TOKENIZED or begun == begun.lower():
        return word
    typed = normalize(begun).encode(errors="replace")
    return with_typed_capitals(_letters_of(word + typed.decode(), splitting), word.encode(), typed).decode()


def _letters_of(text: str, splitting: Splitting) -> Letters:
    alphabet = alphabet_of([text], splitting)
    return Letters(pack_kinds(alphabet, splitting), pack_cases(alphabet))
