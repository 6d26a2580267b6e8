"""Who can read what, judged from roles and overwrites alone. In doubt the answer is no.

The bot does not know who holds which role, so it asks whether any member at all could exist who
sees one channel and not the other.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import discord
from discord.abc import GuildChannel

from bot.discord_app.internals import is_hidden, is_spoiler

type Overwrites = frozenset[tuple[int, bool | None]]  # of one permission, for each role or member

VERDICTS_KEPT = 10_000  # on pairs of overwrites, which come and go with channels
VIEW, HISTORY, CONNECT = "view_channel", "read_message_history", "connect"
SEND, SEND_IN_THREADS = "send_messages", "send_messages_in_threads"
NAMES = {  # as Discord's settings show them
    VIEW: "View Channel",
    HISTORY: "Read Message History",
    CONNECT: "Connect",
    SEND: "Send Messages",
    SEND_IN_THREADS: "Send Messages in Threads",
}
INVITED_WITH = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)


def invite_link(application_id: int | None) -> str:
    return discord.utils.oauth_url(application_id or 0, permissions=INVITED_WITH)


class _Rules(NamedTuple):
    age_restricted: bool
    spoiler: bool
    overwrites: dict[str, Overwrites]  # for each permission that reading it takes


class _RoleRule(NamedTuple):
    """Whether a role grants one permission, and how one channel overwrites that."""

    grants: bool
    overwrite: bool | None


def can_view(channel: GuildChannel | None) -> bool:
    if channel is None or is_hidden(channel) or channel.guild.me is None:
        return False
    return channel.permissions_for(channel.guild.me).view_channel


def rights_to_read(place: object) -> tuple[str, ...]:
    is_voice = isinstance(place, discord.VoiceChannel | discord.StageChannel)
    return (VIEW, HISTORY, CONNECT) if is_voice else (VIEW, HISTORY)


def right_to_post(place: object) -> str:
    return SEND_IN_THREADS if isinstance(place, discord.Thread) else SEND


def names_lacking(held: discord.Permissions, rights: Iterable[str]) -> list[str]:
    return [NAMES[right] for right in rights if not getattr(held, right)]


def can_read(channel: GuildChannel) -> bool:
    """Without its history, the bot could not tell what was deleted while it was away."""
    if not can_view(channel):
        return False
    return not names_lacking(channel.permissions_for(channel.guild.me), rights_to_read(channel))


def can_post(place: object) -> bool:
    """Checked beforehand, since Discord bans an IP address that is refused too often."""
    if isinstance(place, discord.Thread):
        return (
            can_view(place.parent)
            and not place.locked
            and place.permissions_for(place.guild.me).send_messages_in_threads
        )
    return isinstance(place, discord.DMChannel) or (
        isinstance(place, discord.TextChannel | discord.VoiceChannel | discord.StageChannel)
        and can_view(place)
        and place.permissions_for(place.guild.me).send_messages
    )


def is_shut_out(place: object) -> bool:
    """From a private thread. discord.py judges its permissions by the parent alone."""
    if not (isinstance(place, discord.Thread) and place.is_private()):
        return False
    return not (place.me or place.permissions_for(place.guild.me).manage_threads)


class Visibility:
    """Who reads which channels of one server. Valid until a role changes."""

    def __init__(self, guild: discord.Guild | None) -> None:
        self._guild = guild if guild and not guild.unavailable else None
        # A server's voice asks about every channel, and most channels have the same overwrites.
        self.objection = cache(self._objection)
        self._outsider = lru_cache(VERDICTS_KEPT)(self._has_outsider)
        self._grants = cache(_read_grants)
        self._rules: dict[int, _Rules | None] = {}

    def channel_changed(self, channel_id: int) -> None:
        """Reading every channel's overwrites again would stall a large server."""
        if channel_id in self._rules:
            del self._rules[channel_id]
            self.objection.cache_clear()

    def may_hear(self, here_id: int, source_id: int) -> bool:
        return self.objection(here_id, source_id) is None

    def _objection(self, here_id: int, source_id: int) -> str | None:
        """Why text from one channel must not appear in another, if it must not."""
        here, source = self._rules_of(here_id), self._rules_of(source_id)
        if not (self._guild and here and source):
            return "I can't view both channels, so I can't tell who reads them."
        if source.age_restricted and not here.age_restricted:
            return "That channel is age-restricted and this one is not."
        if source.spoiler and source_id != here_id:
            return "That channel is a spoiler, which members choose whether to see."
        if any(
            self._outsider(self._guild, here.overwrites[VIEW], overwrites, right)
            for right, overwrites in source.overwrites.items()
        ):
            return "Not everyone who can read this channel can read that one and its history."
        return None

    def _rules_of(self, channel_id: int) -> _Rules | None:
        if channel_id not in self._rules:
            self._rules[channel_id] = self._read_rules(channel_id)
        return self._rules[channel_id]

    def _read_rules(self, channel_id: int) -> _Rules | None:
        channel = self._guild.get_channel(channel_id) if self._guild else None
        if not (channel and can_view(channel)):
            return None
        listed = channel.overwrites.items()
        overwrites = {
            right: frozenset((target.id, getattr(rule, right)) for target, rule in listed)
            for right in rights_to_read(channel)
        }
        return _Rules(getattr(channel, "nsfw", True), is_spoiler(channel), overwrites)

    def _has_outsider(
        self, guild: discord.Guild, here: Overwrites, source: Overwrites, right: str
    ) -> bool:
        """Whether someone could view `here` and lack `right` in `source`.

        One role is enough to let someone in, and one to keep them out, so pairs cover all cases.
        """
        ins, outs, grants = dict(here), dict(source), self._grants(guild, right)

        def rules_of(role_id: int) -> tuple[_RoleRule, _RoleRule]:
            views, has_right = grants[role_id]
            return _RoleRule(views, ins.get(role_id)), _RoleRule(has_right, outs.get(role_id))

        everyone, named = rules_of(guild.id), ins.keys() | outs.keys()
        # Of the many roles without an overwrite, one of each kind stands for the rest.
        kinds = {kind: id for id, kind in grants.items() if id not in named and id != guild.id}
        roles = {(_RoleRule(False, None), _RoleRule(False, None))}  # someone with no role
        roles.update(map(rules_of, [*kinds.values(), *((named & grants.keys()) - {guild.id})]))
        member_ids = {id for id in named if not guild.get_role(id)} - {guild.me.id, guild.owner_id}
        members: set[tuple[bool | None, bool | None]] = {(None, None)}
        members |= {(ins.get(id), outs.get(id)) for id in member_ids}
        return any(
            _holds(everyone[0], (first[0], second[0]), member[0])
            and not _holds(everyone[1], (first[1], second[1]), member[1])
            for (first, second), member in product(combinations_with_replacement(roles, 2), members)
        )


def _read_grants(guild: discord.Guild, right: str) -> dict[int, tuple[bool, bool]]:
    """Whether each role grants viewing, and `right`. Admins read everything, so are left out."""
    own_role = guild.self_role
    return {
        role.id: (role.permissions.view_channel, getattr(role.permissions, right))
        for role in guild.roles
        if role.is_default() or not (role.permissions.administrator or role == own_role)
    }


def _holds(everyone: _RoleRule, roles: tuple[_RoleRule, ...], member: bool | None) -> bool:
    """Discord's order: the member's overwrite, the roles' (allow wins), everyone's, the grants."""
    if member is not None:
        return member
    if overwrites := [role.overwrite for role in roles if role.overwrite is not None]:
        return any(overwrites)
    if everyone.overwrite is not None:
        return everyone.overwrite
    return everyone.grants or any(role.grants for role in roles)
