"""Whatever happens, in any order, a model equals one built afresh from what should remain."""

import asyncio
import itertools
import time
from collections import defaultdict
from functools import wraps
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from bot.errors import LoremError
from bot.services import forgetting, membership, moderation
from bot.services.models import cache, loader, stored
from bot.services.operations import upkeep
from bot.services.voices import Voices
from bot.store import sources
from bot.store.selections import Selection
from tests.fake_discord.snowflakes import snowflake
from tests.markov.making import learn, spelled
from tests.services.listening import ANN, BEN, CAT, GENERAL, OTHER, SERVER, Listening, export

WORDS = ["a", "b", "c", "Dog", "eel."]
THIRD = 30
CHANNELS, MEMBERS = [GENERAL, OTHER, THIRD], [ANN, BEN, CAT]

texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
channels = st.sampled_from([GENERAL, GENERAL, OTHER, THIRD])
members = st.sampled_from(MEMBERS)
picks = st.integers(0, 11)


class Edited(str):
    """A text that came with an edit."""


class Oracle:
    """What should remain, in plain dictionaries. A passage is (id, author, text)."""

    def __init__(self):
        self.heard = defaultdict(dict)  # channel -> id -> passage
        self.files = defaultdict(dict)  # channel -> name -> passages
        self.erased = defaultdict(set)  # channel -> ids
        self.ignored_until = {}
        self.blocked = set()
        self.hidden = set()  # from the bot
        self.private = set()  # from some of the other channels' members

    def admits(self, channel, id, author):
        return id not in self.erased[channel] and id > self.ignored_until.get(author, 0)

    def hear(self, heard):
        id, author = heard.message_id, heard.author_id
        if self.admits(heard.channel_id, id, author):
            text = Edited(heard.content) if heard.edited_at else heard.content
            self.heard[heard.channel_id][id] = id, author, text

    def edit(self, heard):
        id, author = heard.message_id, heard.author_id
        if id in self.heard[heard.channel_id]:
            self.hear(heard)
        for channel in CHANNELS:
            stays = channel == heard.channel_id and self.admits(channel, id, author)
            for passages in self.files[channel].values():
                passages[:] = [
                    (id, author, Edited(heard.content)) if passage[0] == id else passage
                    for passage in passages
                    if stays or passage[0] != id
                ]

    def edits(self, channel):
        held = itertools.chain(self.heard[channel].values(), *self.files[channel].values())
        return {id: str(text) for id, _, text in held if isinstance(text, Edited)}

    def erase(self, ids, scope=CHANNELS):
        for channel in scope:
            self.erased[channel] |= set(ids)
            for id in ids:
                self.heard[channel].pop(id, None)
            for passages in self.files[channel].values():
                passages[:] = [passage for passage in passages if passage[0] not in ids]

    def erase_member(self, member, scope):
        def theirs(passages):
            return [id for id, author, _ in passages if author == member]

        heard = [id for channel in scope for id in theirs(self.heard[channel].values())]
        for channel in scope:
            self.erase(theirs(itertools.chain(*self.files[channel].values())), [channel])
        self.erase(heard, scope)

    def texts(self, channel, member=None):
        heard = [] if channel in self.hidden else self.heard[channel].values()
        found = [text for _, author, text in heard if member in (None, author)]
        known = set(self.heard[channel])
        for id, _, text in itertools.chain(*self.files[channel].values()) if not member else ():
            if id is None or id not in known:
                found.append(text)
                known.add(id)
        return found

    def server_texts(self, channel, member=None, reads_history=True):
        own = self.texts(channel, member)
        if not reads_history:
            prose = [each for each in itertools.chain(*self.files[channel].values()) if not each[0]]
            own = [] if member else [text for _, _, text in prose]
        others = set(CHANNELS) - {channel} - self.hidden - self.private
        heard = itertools.chain(*(self.heard[other].values() for other in others))
        return own + [text for _, author, text in heard if member in (None, author)]


def step(**arguments):
    """A rule that runs on the machine's loop, once the events so far are stored."""

    def decorate(action):
        @wraps(action)
        def run(self, **given):
            self.run(self.bot.flush())
            self.run(action(self, **given))

        return rule(**arguments)(run)

    return decorate


class Forgetting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.runner = TemporaryDirectory(), asyncio.Runner()
        self.run = self.runner.run
        self.bot = self.run(Listening(self.folder.name).__aenter__())
        self.run(self.bot.turn_on(*CHANNELS))
        self.run(self.bot.share_voice(*CHANNELS))
        self.oracle = Oracle()
        self.threads = {channel: snowflake() for channel in CHANNELS}
        self.ever_said = []
        self.serial = itertools.count()

    def teardown(self):
        try:
            for channel in CHANNELS:
                self.compare_server_voice(channel=channel, reads_history=True, asks=True)
            self.compare()
        finally:
            self.run(self.bot.__aexit__())
            self.runner.close()
            self.folder.cleanup()

    def marked(self, text):
        return f"{text} n{next(self.serial)}"

    def some_message(self, pick):
        ids = list(self.bot.said)
        return ids[-1 - pick % len(ids)] if ids else None

    @initialize()
    def begin(self):
        for channel, member in itertools.product(CHANNELS, MEMBERS):
            self.say("a b", member, channel, member == CAT)
        self.compare()
        for channel in CHANNELS:
            self.compare_server_voice_again(channel)

    @rule(text=texts, member=members, channel=channels, in_thread=st.booleans())
    def say(self, text, member, channel, in_thread):
        place = self.threads[channel] if in_thread else None
        heard = self.bot.said[self.bot.say(self.marked(text), member, channel, place)]
        self.ever_said.append(heard)
        self.oracle.hear(heard)

    @rule(pick=picks, text=texts)
    def edit(self, pick, text):
        if id := self.some_message(pick):
            self.bot.edit(id, self.marked(text))
            self.oracle.edit(self.bot.said[id])

    @rule(pick=picks)
    def delete(self, pick):
        if id := self.some_message(pick):
            self.bot.delete(id)
            self.oracle.erase([id])

    @step(channel=channels)
    async def delete_thread(self, channel):
        thread, self.threads[channel] = self.threads[channel], snowflake()
        there = {heard.message_id for heard in self.ever_said if heard.place_id == thread}
        self.oracle.erase(there & self.oracle.heard[channel].keys())
        self.bot.delete_place(thread)

    @step(channel=channels, pick=picks)
    async def read_history_after_an_unseen_delete(self, channel, pick):
        if (id := self.some_message(pick)) in self.oracle.heard[channel]:
            del self.bot.said[id]
            self.oracle.erase([id])
        await self.bot.read_history(channel)
        for heard in self.bot.said.values():
            if heard.channel_id == channel:
                self.oracle.hear(heard)

    @step(member=members)
    async def forget(self, member):
        await forgetting.forget(self.bot.core, member)
        self.oracle.ignored_until[member] = float("inf")
        self.oracle.erase_member(member, CHANNELS)

    @step(member=members)
    async def resume(self, member):
        await forgetting.resume(self.bot.core, member, now := snowflake())
        if self.oracle.ignored_until.get(member) == float("inf"):
            self.oracle.ignored_until[member] = now

    @step(member=members, channel=channels)
    async def remove_member(self, member, channel):
        await forgetting.erase_member(self.bot.core, member, channel)
        self.oracle.erase_member(member, [channel])

    @step(text=texts, channel=channels, replace=st.sampled_from([False, False, False, True]))
    async def train_prose(self, text, channel, replace):
        name, text = f"{next(self.serial)}.txt", self.marked(text)
        await self.bot.train(name, text.encode(), channel, replace)
        if replace:
            self.oracle.files[channel].clear()
            self.oracle.heard[channel].clear()
        self.oracle.files[channel][name] = [(None, None, text)]

    @step(chosen=st.lists(picks, min_size=1, max_size=5), channel=channels, signed=st.booleans())
    async def train_export(self, chosen, channel, signed):
        said = [self.ever_said[-1 - pick % len(self.ever_said)] for pick in chosen]
        passages = [
            (heard.message_id, heard.author_id if signed else None, self.marked(heard.content))
            for heard in said
        ]
        own = self.oracle.edits(channel)
        elsewhere = {id for each in CHANNELS for id in self.oracle.edits(each)} - own.keys()
        admitted = [
            (id, author, own.get(id, text))
            for id, author, text in passages
            if self.oracle.admits(channel, id, author) and id not in elsewhere
        ]
        name = f"{next(self.serial)}.json"
        try:
            await self.bot.train(name, export(passages), channel)
        except LoremError:
            assert not admitted
        else:
            self.oracle.files[channel][name] = admitted
            # A source is dated to the second, and the next edit may come sooner than that.
            async with self.bot.core.database.write() as sql:
                dated = "UPDATE sources SET written_at = ? WHERE name = ?"
                await sql.run(dated, time.time() - 1, name)

    @step(channel=channels, pick=picks, everything=st.sampled_from([False, False, False, True]))
    async def remove_or_clear(self, channel, pick, everything):
        ids = await self.bot.source_ids(channel)
        names = [name for name in ids if name != "index"]
        if names and not everything:
            names = [names[pick % len(names)]]
        await forgetting.remove_sources(self.bot.core, channel, [ids[name] for name in names])
        for name in names:
            self.oracle.files[channel].pop(name, None)
        if "messages" in names:
            self.oracle.heard[channel].clear()

    @step(word=st.sampled_from(["a", "dog", "eel"]))
    async def block_or_unblock(self, word):
        change = moderation.unblock if word in self.oracle.blocked else moderation.block
        await change(self.bot.core, SERVER, word)
        self.oracle.blocked ^= {word}

    @step(channel=channels)
    async def hide_or_show(self, channel):
        await membership.set_readable(self.bot.core, {channel: channel in self.oracle.hidden})
        self.oracle.hidden ^= {channel}

    @step(channel=channels)
    async def turn_private_or_public(self, channel):
        self.oracle.private ^= {channel}

    @step()
    async def tidy(self):
        await upkeep.tidy(self.bot.core)

    @step()
    async def restart(self):
        await self.bot.restart()
        await upkeep.tidy(self.bot.core)

    @step(channel=channels, lose_index=st.booleans())
    async def evict(self, channel, lose_index):
        self.bot.core.models.cache.drop(Selection.of_channel(channel))
        if lose_index and (index := (await self.bot.source_ids(channel)).get("index")):
            async with self.bot.core.database.write() as sql:
                await sources.remove(sql, [index])

    # A rule and no invariant, so that models also have to catch up with several changes at once.
    @step()
    async def compare(self):
        for channel, member in itertools.product(CHANNELS, [None, ANN]):
            remaining = self.oracle.texts(channel, member)
            afresh = learn(remaining, blocked=frozenset(self.oracle.blocked))
            assert counts(await self.bot.model(channel, member)) == counts(afresh)

    @step(channel=channels, reads_history=st.sampled_from([True, True, False]), asks=st.booleans())
    async def compare_server_voice(self, channel, reads_history, asks):
        """New messages may wait for a batch, unless the start needs one. Nothing else may."""
        audience = await self.bot.audience(channel, self.oracle.private, reads_history)
        voices, blocked = Voices(self.bot.core), frozenset(self.oracle.blocked)
        remaining = self.oracle.server_texts(channel, None, reads_history)
        start = " ".join(sorted({text.split()[-1] for text in remaining})) if asks else ""
        voice = await voices.of(audience, start=start)
        self.assert_holds(voice.model if voice.server else None, remaining, blocked, asks)
        try:
            model = await voices.of_member(audience, ANN, ANN)
        except LoremError:
            model = None
        self.assert_holds(model, self.oracle.server_texts(channel, ANN, reads_history), blocked)
        await self.bot.stored()

    def assert_holds(self, model, remaining, blocked, everything=False):
        if model and not everything and cache.BATCHED_WORDS < 10:
            marks = {words[-1] for words in spelled(model)}
            remaining = [text for text in remaining if text.split()[-1] in marks]
        if model or everything or cache.BATCHED_WORDS >= 10:
            assert counts(model or learn([])) == counts(learn(remaining, blocked=blocked))

    @rule(channel=channels)
    def compare_server_voice_again(self, channel):
        self.compare_server_voice(channel=channel, reads_history=True, asks=False)

    @rule()
    def compare_again(self):
        """Doubles the chance of a comparison."""
        self.compare()


def counts(model):
    """Its passages, its words, and how often the index finds each run of one to three words."""
    passages = spelled(model)
    runs = {}
    for words, size in itertools.product(passages, (1, 2, 3)):
        for run in zip(*(words[skip:] for skip in range(size)), strict=False):
            if None not in run:
                first, last = model.span([model.vocabulary.find(word) for word in run])
                runs[run] = last - first
    return sorted(map(str, passages)), model.words, model.distinct_words, runs


@pytest.mark.parametrize("size", ["small", "large"])
def test_any_order_of_events(size, monkeypatch):
    if size == "large":  # with these bounds, even a few messages are stored and come in batches
        monkeypatch.setattr(cache, "BATCHED_WORDS", 1)
        monkeypatch.setattr(loader, "WORDS_A_SECOND", 1e-9)
        monkeypatch.setattr(stored, "STORED_MESSAGES", 2)
        monkeypatch.setattr(stored, "STORE_AGAIN_MESSAGES", 1)
        monkeypatch.setattr(stored, "STORE_AGAIN_SECONDS", 0)
        monkeypatch.setattr(stored, "RECENT_MESSAGES", 1)
    run_state_machine_as_test(
        Forgetting, settings=settings(max_examples=30, stateful_step_count=40)
    )
