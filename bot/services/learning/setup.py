"""Learning in a whole server at once: what Start would do, doing it, and undoing it."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import LoremError
from bot.records import Channel
from bot.services import forgetting
from bot.services.core import Core
from bot.store import channels, history_jobs, setups, sources, usage
from bot.store.setups import Setup
from bot.store.setups import SetupChannel as SetupChannel
from bot.store.sqlite.connection import Sql

CHIME_ONE_IN = 50  # messages


class Choices(NamedTuple):
    history: bool = True
    chiming: bool = False


class Candidate(NamedTuple):
    """A text channel, as Discord shows it now."""

    id: int
    public: bool
    usable: bool  # the bot can read it and post in it


@dataclass
class Plan:
    """The state of a server and what Start would change. Lists hold ids, in Discord's order."""

    choices: Choices
    chiming_now: bool
    words: int
    learning: list[int] = field(default_factory=list)  # by `/setup` or by `/learn on`
    to_start: list[int] = field(default_factory=list)
    private_to_start: list[int] = field(default_factory=list)
    to_stop: list[int] = field(default_factory=list)
    to_revoice: list[int] = field(default_factory=list)  # Start replaces their voice setting
    unusable: list[int] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)
    not_public: list[int] = field(default_factory=list)  # and never chosen
    set_up: list[int] = field(default_factory=list)  # started, or awaiting their notice

    @property
    def changes_chiming(self) -> bool:
        return bool(self.set_up) and self.choices.chiming != self.chiming_now

    @property
    def changes_anything(self) -> bool:
        return bool(self.to_start or self.to_stop or self.changes_chiming)

    @property
    def checksum(self) -> int:
        return zlib.crc32(repr((sorted(self.to_start), sorted(self.to_stop))).encode())


async def plan(
    core: Core, server_id: int, candidates: list[Candidate], choices: Choices | None
) -> Plan:
    """Without `choices`, those of the last setup are used."""
    return await _plan(core.database.reader, server_id, candidates, choices)


async def _plan(
    sql: Sql, server_id: int, candidates: list[Candidate], choices: Choices | None
) -> Plan:
    last = await setups.find(sql, server_id)
    before = Choices(bool(last.history), bool(last.chiming)) if last else Choices()
    words = (await usage.words_by_server(sql, {server_id}))[server_id]
    stored = {each.id: each for each in await channels.of_server(sql, server_id)}
    rows = {row.channel_id: row for row in await setups.channels_of(sql, server_id)}
    plan = Plan(choices or before, before.chiming, words)
    plan.learning = [each.id for each in stored.values() if each.learning]
    for id, public, usable in candidates:
        channel, row = stored.get(id, Channel(id)), rows.get(id, SetupChannel(id, "chosen"))
        if id not in rows and not public:
            plan.not_public.append(id)
        elif row.state == "left out" or (row.state == "started" and not channel.learning):
            (plan.to_stop if channel.learning else plan.left_out).append(id)
        else:
            is_new = row.state == "chosen"
            if not is_new:
                plan.set_up.append(id)
            if not usable:
                plan.unusable.append(id)
            elif is_new or plan.choices.history > row.with_history:
                plan.to_start.append(id)
                if is_new and not public:
                    plan.private_to_start.append(id)
                if is_new and (channel.voice_corpus or channel.voice_channel_id):
                    plan.to_revoice.append(id)
    return plan


async def choose(core: Core, server_id: int, channel_ids: Iterable[int], wanted: bool) -> None:
    """Add channels or leave them out. Nothing is learned or stopped before Start."""
    async with core.database.write() as sql:
        rows = {row.channel_id: row for row in await setups.channels_of(sql, server_id)}
        learning = await channels.learning(sql, set(rows))
        changed = []
        for id in channel_ids:
            row = rows.get(id, SetupChannel(id, "chosen"))
            if not wanted:
                changed.append(row._replace(state="left out"))
            elif row.state != "awaiting notice":
                was_started = id in learning and row.told
                changed.append(row._replace(state="started" if was_started else "chosen"))
        await setups.put_channels(sql, server_id, changed)


async def start(
    core: Core,
    server_id: int,
    candidates: list[Candidate],
    choices: Choices,
    checksum: int,
    moment: int,
    report_place_id: int | None,
) -> Plan | None:
    """Carry out the plan that was shown, or return None if it has changed since.

    Each channel starts to learn later, by `start_channel`, when it gets its notice.
    """
    async with core.database.write() as sql:
        plan = await _plan(sql, server_id, candidates, choices)
        if plan.checksum != checksum or not plan.changes_anything:
            return None
        for channel_id in plan.to_stop:
            await channels.stop_learning(sql, channel_id)
        await setups.set_chiming(sql, plan.to_stop, 0)
        if plan.changes_chiming:
            started = await setups.started_channels(sql, server_id)
            await setups.set_chiming(sql, started, choices.chiming / CHIME_ONE_IN)
        await setups.await_notices(sql, server_id, plan.to_start, choices.history, moment)
        setup = await setups.find(sql, server_id)
        if setup is None or setup.state == "done":
            place_id = report_place_id or next(iter(plan.to_start), 0)
            setup = Setup(server_id, *choices, moment, place_id, None, "done")
        setup = setup._replace(history=choices.history, chiming=choices.chiming)
        await setups.put(sql, setup._replace(state="running") if plan.to_start else setup)
    return plan


async def is_awaiting(core: Core, row: SetupChannel) -> bool:
    return _is_same(await setups.channel(core.database.reader, row.channel_id), row)


def _is_same(saved: SetupChannel | None, row: SetupChannel) -> bool:
    return saved is not None and (saved.state, saved.run) == (row.state, row.run)


async def start_channel(core: Core, server_id: int, row: SetupChannel, moment: int) -> None:
    """Start learning in a channel whose notice appeared at `moment`."""
    channel_id = row.channel_id
    async with core.database.write() as sql:
        setup = await setups.find(sql, server_id)
        if not (setup and _is_same(await setups.channel(sql, channel_id), row)):
            raise LoremError("The setup was stopped or changed meanwhile.")
        await channels.start_learning(sql, channel_id, moment)
        if row.with_history:
            await history_jobs.begin(sql, channel_id, moment)
        if not row.told:  # a second notice, for the history, leaves a manager's changes alone
            await channels.update(
                sql, channel_id, voice_server=True, voice_corpus=None, voice_channel_id=None
            )
            if setup.chiming:
                await setups.set_chiming(sql, [channel_id], 1 / CHIME_ONE_IN)
        await setups.put_channels(sql, server_id, [row._replace(state="started", told=True)])


async def give_up(core: Core, server_id: int, rows: list[SetupChannel], problem: str) -> None:
    """No notice could be posted in these channels. The next `/setup` offers them again."""
    async with core.database.write() as sql:
        saved = {row.channel_id: row for row in await setups.channels_of(sql, server_id)}
        failed = [
            row._replace(
                state="started" if row.told else "chosen", with_history=False, problem=problem
            )
            for row in rows
            if _is_same(saved.get(row.channel_id), row)
        ]
        await setups.put_channels(sql, server_id, failed)


async def stop(core: Core, server_id: int) -> None:
    async with core.database.write() as sql:
        await setups.stop(sql, server_id)


async def erase(core: Core, server_id: int) -> None:
    """Stop, and erase every message and file of a server. Returns once they are off the disk."""
    async with core.database.write() as sql:
        await setups.stop(sql, server_id)
        for channel in await channels.of_server(sql, server_id):
            if channel.has_files or channel.has_messages:
                await sources.withdraw(sql, channel.id, await sources.live(sql, channel.id))
    await forgetting.wipe(core)
