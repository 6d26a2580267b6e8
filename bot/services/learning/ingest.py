"""Storing messages from Discord, whether they are new, edited or read from history.

Order does not matter: a newer edit beats an older copy, and a deletion beats every copy. So a page
of history that was fetched before an edit or a delete can safely be stored after it.
"""

import asyncio
from collections import Counter, defaultdict
from typing import NamedTuple

from bot import limits
from bot.cleaning.clean import clean_message
from bot.limits import Allowance, Usage
from bot.markov.text.words import PASSAGE_END, split
from bot.settings import MB, Settings
from bot.snowflakes import days_ago
from bot.store import channels, erasing, messages, sources, usage
from bot.store.channels import LearningState
from bot.store.messages import Addition, Row
from bot.store.sqlite.connection import Sql

INSTANT = 0.0005  # seconds, less than Discord's timestamps tell apart


class Incoming(NamedTuple):
    """A person's own message."""

    channel_id: int  # of the model
    place_id: int  # the channel or thread
    message_id: int
    author_id: int
    content: str
    edited_at: float = 0


class Outcome(NamedTuple):
    learned: int = 0
    full: str | None = None  # the limit that kept a message out


async def store_messages(sql: Sql, settings: Settings, incoming: list[Incoming]) -> Outcome:
    """Needs only a few queries for any number of messages, unless a channel is at a limit."""
    latest = {each.message_id: each for each in sorted(incoming, key=lambda each: each.edited_at)}
    copies = await messages.copies(sql, list(latest))
    outdated = [copy for copy in copies if copy.edited_at < latest[copy.message_id].edited_at]
    await erasing.rows(sql, [copy.id for copy in outdated])

    # An edit replaces the copies in its own channel. A copy in another channel came from an
    # export, which can claim any id, so it is only erased and never given the new text.
    wanted: list[Incoming] = []
    replaced: Counter[int] = Counter()
    for copy in outdated:
        edit = latest[copy.message_id]
        if copy.place_id:
            wanted.append(edit._replace(channel_id=copy.channel_id))
            replaced[copy.channel_id] += copy.words
        elif copy.channel_id == edit.channel_id:
            rows = (await _rows(sql, settings, [edit]))[copy.channel_id]
            rows = [row._replace(place_id=None) for row in rows]
            await messages.append(sql, copy.channel_id, copy.source_id, rows)

    held = {copy.message_id for copy in copies if copy.place_id}
    offered = [latest[message_id] for message_id in sorted(latest.keys() - held)]
    found = await channels.learning_states(sql, {each.channel_id for each in wanted + offered})
    states = {channel.channel_id: channel for channel in found}
    wanted += [each for each in offered if _accepts(states.get(each.channel_id), each.message_id)]
    if not wanted:
        return Outcome()
    return await _learn(sql, settings, states, await _rows(sql, settings, wanted), replaced)


def _accepts(channel: LearningState | None, message_id: int) -> bool:
    """Whether it is from after `/learn on`, or from before a history read that is under way."""
    if channel is None or message_id < days_ago(channel.days):
        return False
    return _is_new(channel, message_id) or message_id < (channel.history_started or 0)


def _is_new(channel: LearningState, message_id: int | None) -> bool:
    return channel.learning_since is not None and (message_id or 0) > channel.learning_since


async def _rows(sql: Sql, settings: Settings, incoming: list[Incoming]) -> dict[int, list[Row]]:
    """Each channel's rows, without what is erased, opted out of, or past a member's limit."""

    def clean(each: Incoming) -> Row:
        text = clean_message(each.content)
        words = len(split(text, longest=settings.max_word_length))
        body = (text + PASSAGE_END).encode()
        return Row(body, each.message_id, each.author_id, words, each.place_id, each.edited_at)

    rows = await asyncio.to_thread(lambda: list(map(clean, incoming)))
    exclusions = await messages.exclusions(sql, rows)
    written = await messages.words_by_author_day(sql, rows)
    by_channel: defaultdict[int, list[Row]] = defaultdict(list)
    for each, row in zip(incoming, rows, strict=True):
        if not exclusions.allow(each.channel_id, row):
            continue
        # Without this limit, one member's flood could soon displace all that others wrote.
        if 0 < row.words <= settings.max_member_day_words - written[day := row.author_day]:
            written[day] += row.words
            by_channel[each.channel_id].append(row)
        elif row.edited_at:
            by_channel[each.channel_id].append(_emptied(row))
    return by_channel


def _emptied(edit: Row) -> Row:
    """An empty row for an edit whose text is not kept, so that no older copy can come back.

    It is dated an instant earlier, so that the same edit replaces it if it is read again.
    """
    return edit._replace(body=PASSAGE_END.encode(), words=0, edited_at=edit.edited_at - INSTANT)


async def _learn(
    sql: Sql,
    settings: Settings,
    states: dict[int, LearningState],
    by_channel: dict[int, list[Row]],
    replaced: Counter[int],
) -> Outcome:
    shared = await usage.words_by_server(sql, {channel.server_id for channel in states.values()})
    database_full = await usage.database_over(sql, settings.max_database_mb * MB)
    additions, learned, full = [], 0, None
    for channel_id, rows in by_channel.items():
        channel = states[channel_id]
        source_id = channel.source_id or await sources.messages_source(sql, channel_id)
        addition = Addition(channel_id, source_id, rows)
        used = Usage(channel.words, shared[channel.server_id], database_full)
        left = limits.for_messages(settings, used, channel.distinct_words)
        growth = sum(row.words for row in rows)
        refused: list[Row] = []
        if growth <= left.amount:
            additions.append(addition)
        else:
            # Past a limit, a channel may only add as many words as it has erased to make room.
            room = left.amount if left.amount >= 0 else channel.spare_words + replaced[channel_id]
            growth, refused = await _displace_oldest(sql, addition, room)
        await _note_pause(sql, channel, addition, left, refused)
        shared[channel.server_id] += growth
        learned += sum(row.words > 0 for row in rows) - len(refused)
        full = left.limit if refused else full
    await messages.append_all(sql, additions)
    return Outcome(learned, full)


async def _displace_oldest(sql: Sql, addition: Addition, room: int) -> tuple[int, list[Row]]:
    """Let each row displace older ones. Returns the growth in words, and the rows left out."""
    room_before, refused = room, []
    for row in addition.rows:
        if row.words > room:
            room += await erasing.displace(
                sql, addition.source_id, row.words - room, row.message_id or 0
            )
        if row.words > room:
            refused.append(row)
            kept = [_emptied(row)] if row.edited_at else []
        else:
            room -= row.words
            kept = [row]
        await messages.append(sql, addition.channel_id, addition.source_id, kept)
    await channels.update(sql, addition.channel_id, spare_words=room)
    return room_before - room, refused


async def _note_pause(
    sql: Sql, channel: LearningState, addition: Addition, left: Allowance, refused: list[Row]
) -> None:
    """Learning is paused while the channel's newest message finds no room."""
    last = addition.rows[-1]
    if not _is_new(channel, last.message_id):
        return
    if last not in refused:
        if channel.paused_by:
            await channels.update(sql, addition.channel_id, paused_by=None)
    elif not await messages.has_newer(sql, addition.source_id, last.message_id):
        await channels.update(
            sql, addition.channel_id, paused_by=left.limit, paused_words=last.words
        )
