"""Find the word that is still being typed, for any model, by the rule that a board follows."""

from flashgram.image.alphabet import alphabet_of, pack_cases, pack_kinds
from flashgram.image.letters import Letters
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.text.corpus.tokenizer import Splitting, normalize


def word_start(text: str, splitting: Splitting) -> int:
    """Where the word begins that a suggestion replaces: the end of the text, if that is a space or punctuation."""
    as_read = str if splitting is Splitting.TOKENIZED else normalize
    typed = as_read(text).encode(errors="replace")
    alphabet = alphabet_of([typed.decode()], splitting)
    word = typed[unfinished(Letters(pack_kinds(alphabet, splitting), pack_cases(alphabet)), typed) :].decode()
    starts = reversed(range(len(text) + 1))  # normalizing may have joined or dropped characters
    return next((start for start in starts if as_read(text[start:]) == word), len(text) - len(word))
