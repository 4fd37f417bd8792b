"""WhatsApp's "Export chat", from Android or an iPhone, in any region's way of writing dates."""

from collections.abc import Iterable, Iterator

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.sources.chats import without_names

_OWN_WORDS = "\u200e"  # an iPhone puts this invisible mark before all that the app itself says
_DATE = r"\d{1,4} [./-]\s? \d{1,2} [./-]\s? \d{1,4} \.?"
_HALF_OF_DAY = r"(?: \p{L}[\p{L}\p{M}.]{0,11} (?: \s\p{L}[\p{L}.]{0,5} )? )"  # PM, p. m., nachm., da tarde, 下午, klo
_TIME = rf"(?: {_HALF_OF_DAY} \s? )? \d{{1,2}} (?:[:.]|\sh\s) \d\d (?: [:.]\d\d )? (?: \s? {_HALF_OF_DAY} )?"
_STAMP = rf"(?: {_DATE} [,،]? \s {_TIME} | {_TIME} , \s {_DATE} )"
_HEAD = regex.compile(
    rf"""
    [\u200e\u200f]*+
    (?: \[ [\u200e\u200f]? {_STAMP} \] \s          # [12/03/2031, 10:15:07] Ada: hello
      | {_STAMP} (?: \s[-–]\s | :\s )              # 3/12/31, 10:15 AM - Ada: hello
    )
    (?: (?P<sender> [^:"“„«]{{1,60}}? ) \s? : (?: \s | $ ) )?     # a line with no sender is the app's
    """,
    regex.VERBOSE,
)
_NOTICE = regex.compile(
    r"""
      <[^<>]++>                                    # <Media omitted>, in any language
    | .{1,200} \.\w{2,4} [ ] \( [^()]++ \)         # IMG-1.jpg (file attached)
    | .{1,200} [ ] •                               # Tax.pdf • 3 pages, cut at the invisible mark
    | (?:image|video|audio|sticker|GIF|document|Contact[ ]card)[ ]omitted
    | [\w ]{1,30}: [ ] https://maps\.google\.\S++ | live[ ]location[ ]shared
    | null | Missed[ ](?:group[ ])?(?:voice|video)[ ]call | Verpasster[ ](?:Sprach|Video)anruf
    | Waiting[ ]for[ ]this[ ]message.* | Messages[ ]and[ ]calls[ ]are[ ]end-to-end[ ]encrypted.*
    | (?: This[ ]message[ ]was[ ]deleted | You[ ]deleted[ ]this[ ]message
        | Diese[ ]Nachricht[ ]wurde[ ]gelöscht | Du[ ]hast[ ]diese[ ]Nachricht[ ]gelöscht
        | Se[ ]eliminó[ ]este[ ]mensaje | Eliminaste[ ]este[ ]mensaje
        | Ce[ ]message[ ]a[ ]été[ ]supprimé | Vous[ ]avez[ ]supprimé[ ]ce[ ]message
        | Questo[ ]messaggio[ ]è[ ]stato[ ]eliminato | Hai[ ]eliminato[ ]questo[ ]messaggio
        | Mensagem[ ]apagada | Dit[ ]bericht[ ]is[ ]verwijderd | Данное[ ]сообщение[ ]удалено ) \.?
    """,
    regex.VERBOSE,
)
_POLL = regex.compile(r"\p{Lu}{4,12}:")
_EDITED = regex.compile(r" <\p{L}[\p{L} ]{8,50}\.?>$")
_MENTION = regex.compile(r"@\u2068[^\u2068\u2069]*+\u2069")


def is_chat(sample: list[str]) -> bool:
    """Most stamped rows name a sender, which those of a diary do not, and the first is near the top."""
    rows = [row for row in sample if row.strip()]
    if not any(map(_HEAD.match, rows[:5])):
        return False
    heads = [head for row in rows if (head := _HEAD.match(row))]
    return 3 * sum(bool(head["sender"]) for head in heads) >= len(heads)


def is_nothing_but_chat(sample: list[str]) -> bool:
    """A stricter test for a note, which may just start with a date."""
    stamped = [bool(_HEAD.match(row)) for row in sample if row.strip()]
    return is_chat(sample) and stamped[0] and 2 * sum(stamped) > len(stamped)


def messages(rows: Iterable[str]) -> Iterator[str]:
    kept, senders = [], set()
    is_written = False  # whether the row belongs to a message that a person wrote
    for row in rows:
        if head := _HEAD.match(row):
            row = row[head.end() :]
            is_written = bool(head["sender"]) and not _POLL.fullmatch(row.strip(_OWN_WORDS))
            if head["sender"] and not row.startswith(_OWN_WORDS):  # an iPhone signs notices with the group's name
                senders.add(head["sender"])
        row = _EDITED.sub("", row.partition(_OWN_WORDS)[0].rstrip())
        if is_written and not _NOTICE.fullmatch(row):
            kept.append(_MENTION.sub(GAP, row))
    return without_names(kept, senders)
