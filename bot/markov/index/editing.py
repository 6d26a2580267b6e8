"""Changes to a model, in the time of a few copies of it: what stays is not sorted again.

Ids are in the words' order, so renumbering them never moves a position in the index.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bot.markov.arrays import Ids, Indices, chunks, id_type, look_up, offsets_of
from bot.markov.index.model import DEPTH, FIRST_WORD, GAP, Model, Text
from bot.markov.index.sorting import sort_into

_BUCKET_BITS = 8


def extended(model: Model, added: Text, blocked: frozenset[str]) -> Model:
    """The model with more passages after its own."""
    vocabulary, own_ids, added_ids = model.vocabulary.union(added.vocabulary)
    shift = len(model.ids) - DEPTH - 1
    ids = np.empty(shift + len(added.ids), id_type(len(vocabulary)))
    if len(vocabulary) == len(model.vocabulary):
        ids[:shift] = model.ids[:shift]
    else:
        look_up(own_ids.astype(ids.dtype), model.ids[:shift], out=ids[:shift])
    look_up(added_ids.astype(ids.dtype), added.ids, out=ids[shift:])
    counts = np.zeros(len(vocabulary), np.uint32)
    counts[own_ids] = np.diff(model.rows)
    counts[added_ids] += np.diff(added.rows)
    text = Text(
        vocabulary,
        ids,
        offsets_of(counts),
        np.concatenate([model.passage_starts, added.passage_starts + shift]),
        np.concatenate([model.keys, added.keys]),
        np.concatenate([model.paragraph_starts, added.paragraph_starts + np.uint32(shift)]),
    )
    loose = (np.flatnonzero(added.ids >= FIRST_WORD) + shift).astype(np.uint32)
    return text.indexed(sort_into(text, model.order, loose), blocked)


def without(model: Model, keys: Collection[int]) -> Model:
    """The model as if the passages with these keys had never been learned."""
    gone = np.isin(model.keys, np.fromiter(keys, np.int64, len(keys)))
    if not gone.any():
        return model
    # The stretches of text that go, as: start, stop, start, stop...
    passage_edges = np.append(model.passage_starts, len(model.ids) - DEPTH)
    edges = passage_edges[np.flatnonzero(np.diff(gone, prepend=False, append=False))]
    stretches = np.diff(edges, prepend=0, append=len(model.ids))
    stays = np.repeat(np.arange(len(stretches)) % 2 == 0, stretches)
    text = Text(
        model.vocabulary,
        model.ids[stays],
        model.rows,
        _close_up(model.passage_starts.astype(np.uint32), edges).astype(np.int64),
        model.keys[~gone],
        _close_up(model.paragraph_starts, edges),
    )
    text = _discounted(text, model.ids[~stays])
    return text.indexed(_close_up(model.order, edges), model.blocked)


def censored(model: Model, blocked: frozenset[str]) -> Model:
    """The model with a GAP for every blocked word."""
    if blocked <= model.blocked:
        return model
    text = censored_text(model, blocked)
    if text is model:
        return replace(model, blocked=blocked)
    # Only a position with a new gap in sight, before any end, can change its place.
    near = np.flatnonzero((text.ids == GAP) & (model.ids != GAP))
    moves = np.zeros(len(text.ids), np.bool_)
    for _ in range(DEPTH):
        moves[near] = True
        near = near[text.ids[near - 1] >= FIRST_WORD] - 1
    is_loose = look_up(moves, model.order)
    places = np.flatnonzero(is_loose)
    # A gap sorts before every word, so no position moves to a later place.
    loose, latest = model.order[places], places - np.arange(len(places))
    is_word = text.ids[loose] >= FIRST_WORD
    order = sort_into(text, model.order[~is_loose], loose[is_word], latest[is_word])
    return text.indexed(order, blocked)


def censored_text(text: Text, blocked: frozenset[str]) -> Text:
    """The same for a text that has no index yet."""
    if not blocked or not text.words:
        return text
    from bot.markov.index.blocking import blocked_positions

    return gapped(text, blocked_positions(text, blocked))


def gapped(text: Text, positions: Ids) -> Text:
    """The text with a GAP at each of these distinct positions."""
    if not len(positions):
        return text
    ids = text.ids.copy()
    ids[positions] = GAP
    changed = Text(
        text.vocabulary, ids, text.rows, text.passage_starts, text.keys, text.paragraph_starts
    )
    return _discounted(changed, text.ids[positions])


def _discounted(text: Text, removed: Ids) -> Text:
    """Brings counts and vocabulary in line with a text that has lost these ids, in place."""
    counts = np.diff(text.rows)
    np.subtract.at(counts, removed[removed >= FIRST_WORD], np.uint32(1))
    kept = counts > 0
    kept[:FIRST_WORD] = True
    if kept.all():
        return replace(text, rows=offsets_of(counts))
    look_up(offsets_of(kept).astype(text.ids.dtype), text.ids, out=text.ids)
    return replace(text, vocabulary=text.vocabulary.only(kept), rows=offsets_of(counts[kept]))


def _close_up(positions: Ids, edges: Indices) -> Ids:
    """What positions become when the stretches between pairs of edges are cut out."""
    # How far a position moves, by the number of edges up to it. Negative where it is cut.
    shifts = np.full(len(edges) + 1, -1, np.int32)
    shifts[::2] = offsets_of(edges[1::2] - edges[::2])
    # Neighbours mostly move alike, so a small table by bucket saves the search for all but a few.
    buckets = np.arange((edges[-1] >> _BUCKET_BITS) + 2) << _BUCKET_BITS
    by_bucket = shifts[edges.searchsorted(buckets, "right")]
    by_bucket[edges >> _BUCKET_BITS] = -2

    result, size = np.empty_like(positions), 0
    for chunk in chunks(len(positions)):
        part = positions[chunk]
        shift = by_bucket.take(part >> _BUCKET_BITS, mode="clip")
        unsure = np.flatnonzero(shift == -2)
        shift[unsure] = shifts[edges.searchsorted(part[unsure], "right")]
        moved = part - shift.view(np.uint32)
        if shift.min() < 0:
            moved = moved[shift >= 0]
        result[size : size + len(moved)] = moved
        size += len(moved)
    result.resize(size, refcheck=False)
    return result
