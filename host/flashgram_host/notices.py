"""What `generate` and `chat` say beside a reply."""

from typing import TYPE_CHECKING

from flashgram_host.terminal import say

if TYPE_CHECKING:
    from flashgram.model import LanguageModel


def say_if_last_word_is_unknown(model: "LanguageModel", prompt: str) -> None:
    from flashgram.image.asking_words import Asking, asking_words
    from flashgram.text.tokenizer import fold, spelled_words

    words, purpose = spelled_words(prompt, model.splitting), model.purpose
    if purpose == "answers":  # it says by itself when it knows nothing
        return
    if purpose == "writing" and words:  # and so does this, after a question
        roles = asking_words(dict.fromkeys(map(fold, model.words), 1)).get(fold(words[0]), 0)
        if roles & Asking.OPENER or words[-1] in ".!?":
            return
    for word in words[-1:]:
        if not model.knows(word):
            say(f"The model does not know '{word}', so its reply hardly depends on it.")
