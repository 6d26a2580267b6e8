"""Who can read what, judged from roles and overwrites alone. In doubt the answer is no.

The bot does not know who holds which role, so it asks whether any member at all could exist who
sees one channel and not the other.
"""

from itertools import combinations_with_replacement, product
from typing import NamedTuple

import discord

Channel = discord.abc.GuildChannel

HIDDEN_NAME = "___hidden___"  # how Discord sends a channel that the bot cannot view
NEEDED = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)


def invite_link(application_id: int | None) -> str:
    return discord.utils.oauth_url(application_id or 0, permissions=NEEDED)


class _Say(NamedTuple):
    """What one role has to say on one permission in one channel."""

    grants: bool
    overwrite: bool | None


def can_view(channel: Channel | None) -> bool:
    if channel is None or channel.name == HIDDEN_NAME or channel.guild.me is None:
        return False
    return channel.permissions_for(channel.guild.me).view_channel


def can_read(channel: Channel) -> bool:
    """Without its history, the bot could not tell what was deleted while it was away."""
    if not can_view(channel):
        return False
    held = channel.permissions_for(channel.guild.me)
    is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return held.read_message_history and (held.connect or not is_voice)


def can_post(place: object) -> bool:
    """Checked beforehand, since Discord bans an address that is refused too often."""
    if isinstance(place, discord.Thread):
        return (
            can_view(place.parent)
            and not place.locked
            and place.permissions_for(place.guild.me).send_messages_in_threads
        )
    return (
        isinstance(place, discord.TextChannel | discord.VoiceChannel | discord.StageChannel)
        and can_view(place)
        and place.permissions_for(place.guild.me).send_messages
    )


def may_hear(guild: discord.Guild | None, here_id: int, source_id: int) -> bool:
    return objection(guild, here_id, source_id) is None


def objection(guild: discord.Guild | None, here_id: int, source_id: int) -> str | None:
    """Why text from one channel must not appear in another, if it must not."""
    here = guild and not guild.unavailable and guild.get_channel(here_id)
    source = guild and guild.get_channel(source_id)
    if not (here and source and can_view(here) and can_view(source)):
        return "I can't view both channels, so I can't tell who reads them."
    if getattr(source, "nsfw", True) and not getattr(here, "nsfw", False):
        return "That channel is age-restricted and this one is not."
    if any(_outsider(here, source, right) for right in ("view_channel", "read_message_history")):
        return "Not everyone who can read this channel can read that one and its history."
    return None


def _outsider(here: Channel, source: Channel, right: str) -> bool:
    """Whether someone could view `here` and lack `right` in `source`.

    One role is enough to let someone in, and one to keep them out, so pairs cover all cases.
    """
    guild = here.guild
    ins, outs = _overwrites(here, "view_channel"), _overwrites(source, right)

    def says(role: discord.Role) -> tuple[_Say, _Say]:
        return (
            _Say(role.permissions.view_channel, ins.get(role.id)),
            _Say(getattr(role.permissions, right), outs.get(role.id)),
        )

    everyone = says(guild.default_role)
    own_role = guild.self_role
    roles = {(_Say(False, None), _Say(False, None))} | {
        says(role)
        for role in guild.roles
        if not (role.is_default() or role.permissions.administrator or role == own_role)
    }
    named = (ins.keys() | outs.keys()) - {role.id for role in guild.roles}
    members: set[tuple[bool | None, bool | None]] = {(None, None)}
    members |= {(ins.get(id), outs.get(id)) for id in named - {guild.me.id, guild.owner_id}}
    return any(
        _holds(everyone[0], (first[0], second[0]), member[0])
        and not _holds(everyone[1], (first[1], second[1]), member[1])
        for (first, second), member in product(combinations_with_replacement(roles, 2), members)
    )


def _overwrites(channel: Channel, right: str) -> dict[int, bool | None]:
    return {target.id: getattr(rule, right) for target, rule in channel.overwrites.items()}


def _holds(everyone: _Say, roles: tuple[_Say, ...], member: bool | None) -> bool:
    """Discord's order: the member's overwrite, the roles' (allow wins), everyone's, the grants."""
    if member is not None:
        return member
    if overwrites := [role.overwrite for role in roles if role.overwrite is not None]:
        return any(overwrites)
    if everyone.overwrite is not None:
        return everyone.overwrite
    return everyone.grants or any(role.grants for role in roles)
