"""markovify at its defaults, made to write a given number of words from a given start."""

import markovify


def peer_of(passages: list[str]) -> markovify.Text:
    """Its model of a book, or of a chat with one message a line."""
    if len(passages) > 1000:
        return markovify.NewlineText("\n".join(" ".join(message.split()) for message in passages))
    return markovify.Text("\n\n".join(passages))


def sentence_from(peer: markovify.Text, start: str, strict: bool = True) -> str | None:
    """If `strict`, as is its default, the word has to open some sentence of the source."""
    try:
        return peer.make_sentence_with_start(start, strict)
    except KeyError, markovify.text.ParamError:
        return None


def text_from(peer: markovify.Text, start: str, length: int) -> str | None:
    """A sentence from `start`, then more sentences, cut off at the length. None if it has none."""
    sentence = sentence_from(peer, start) or sentence_from(peer, start, strict=False)
    if sentence is None:
        return None
    words = sentence.split()
    while len(words) < length:
        words += (peer.make_sentence() or "").split()
    return " ".join(words[:length])
