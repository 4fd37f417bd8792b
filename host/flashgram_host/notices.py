"""What `generate` and `chat` say beside a reply."""

from typing import TYPE_CHECKING

from flashgram_host.terminal import say

if TYPE_CHECKING:
    from flashgram.model import LanguageModel


def say_if_last_word_is_unknown(model: "LanguageModel", prompt: str) -> None:
    from flashgram.text.corpus.tokenizer import spelled_words

    if getattr(model, "purpose", None) == "answers":  # it says by itself when it knows nothing
        return
    for word in spelled_words(prompt, model.splitting)[-1:]:
        if not model.knows(word):
            say(f"The model does not know '{word}', so its reply hardly depends on it.")
