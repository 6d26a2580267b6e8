"""A server: its roles, members and channels, and the bot's place in it."""

from contextlib import contextmanager

from . import permissions
from .channels import CATEGORY, FORUM, TEXT, VOICE, Channel
from .gateway import GUILD_MEMBERS, GUILDS
from .snowflakes import old_snowflake, snowflake, timestamp


class Role:
    overwrite_type = 0

    def __init__(self, server, id, name, permissions, bot=None):
        self.server, self.id, self.name = server, id, name
        self.permissions, self.bot = permissions, bot
        self.mention = f"<@&{id}>"

    def update(self, **allowed):
        granted, revoked = permissions.split(**allowed)
        with self.server.changing_access():
            self.permissions = self.permissions & ~revoked | granted
            self.server.dispatch("GUILD_ROLE_UPDATE", {"role": self.payload()})

    def delete(self):
        server = self.server
        overwritten = [channel for channel in server.channels if self in channel.overwrites]
        with server.changing_access(*overwritten):
            server.roles.remove(self)
            for roles in server.members.values():
                roles.discard(self)
            for channel in overwritten:
                del channel.overwrites[self]
            server.dispatch("GUILD_ROLE_DELETE", {"role_id": str(self.id)})

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(self.permissions),
            "position": self.server.roles.index(self),
            "managed": bool(self.bot),
        } | ({"tags": {"bot_id": str(self.bot.id)}} if self.bot else {})


class Server:
    def __init__(self, discord, id, name, has_commands):
        self.discord, self.id, self.name = discord, id, name
        self.owner = discord.user("owner")
        self.everyone = Role(self, id, "@everyone", permissions.ORDINARY)
        self.roles = [self.everyone]
        self.members = {self.owner: set()}
        self.channels = []
        self.command_overrides = {}
        self.available = True
        self.has_commands = has_commands
        self.bot_role = self.bot_joined_at = self.system_channel = None

    @property
    def has_bot(self):
        return self.discord.me in self.members

    @property
    def active_threads(self):
        """Those that the bot can see."""
        return [t for c in self.channels for t in c.threads if t.visible and not t.archived]

    def dispatch(self, event, data, intent=GUILDS):
        session = self.discord.gateway.listener(self, intent)
        if session and self.has_bot:
            session.send(event, data | {"guild_id": str(self.id)})

    @contextmanager
    def changing_access(self, *edited):
        """Afterwards, tell the bot of the edited channels and of those it gained or lost."""
        before = {channel: channel.visible for channel in self.channels}
        yield
        for channel, was_visible in before.items():
            if channel in edited or channel.visible != was_visible:
                self.dispatch("CHANNEL_UPDATE", channel.gateway_payload())
            if channel.visible and not was_visible:
                threads = [t.payload() for t in self.active_threads if t.parent is channel]
                synced = {"channel_ids": [str(channel.id)], "threads": threads, "members": []}
                self.dispatch("THREAD_LIST_SYNC", synced)

    def channel(
        self, name, *, category=None, nsfw=False, spoiler=False, only=None, type=TEXT, ago=None
    ):
        """`only` makes it private to those roles and members; else it copies its category."""
        overwrites = dict(category.overwrites) if category else {}
        if only is not None:
            overwrites = dict.fromkeys(only, permissions.split(view_channel=True))
            overwrites[self.everyone] = permissions.split(view_channel=False)
        channel = Channel(self, name, type, category, nsfw, spoiler, overwrites, ago)
        self.channels.append(channel)
        self.dispatch("CHANNEL_CREATE", channel.gateway_payload())
        return channel

    def category(self, name, **options):
        return self.channel(name, type=CATEGORY, **options)

    def forum(self, name, **options):
        return self.channel(name, type=FORUM, **options)

    def voice(self, name, **options):
        return self.channel(name, type=VOICE, **options)

    def role(self, name, **allowed):
        role = Role(self, old_snowflake(), name, permissions.split(**allowed)[0])
        self.roles.append(role)
        self.dispatch("GUILD_ROLE_CREATE", {"role": role.payload()})
        return role

    def member(self, user, *roles, bot=False, **allowed):
        """Add a user, or a new one by name. Permissions given here come as a role of their own."""
        if isinstance(user, str):
            user = self.discord.user(user, bot=bot)
        self.members[user] = {*roles, *([self.role(user.name, **allowed)] if allowed else [])}
        self.dispatch("GUILD_MEMBER_ADD", self.member_payload(user), GUILD_MEMBERS)
        return user

    def set_roles(self, user, *roles):
        intent = GUILDS if user is self.discord.me else GUILD_MEMBERS
        with self.changing_access():
            self.members[user] = {*roles, *(role for role in self.members[user] if role.bot)}
            self.dispatch("GUILD_MEMBER_UPDATE", self.member_payload(user), intent)

    def remove(self, user):
        del self.members[user]
        self.dispatch("GUILD_MEMBER_REMOVE", {"user": user.payload}, GUILD_MEMBERS)

    def override_command(self, name, target, allowed):
        """What an admin does under Integrations, for a member, a role or a channel."""
        self.command_overrides.setdefault(name, {})[target] = allowed

    def add_bot(self):
        me = self.discord.me
        self.has_commands, self.bot_joined_at = True, timestamp(snowflake())
        self.bot_role = Role(self, old_snowflake(), me.name, 0, bot=me)
        self.roles.append(self.bot_role)
        self.members[me] = {self.bot_role}
        self.dispatch("GUILD_CREATE", self.gateway_payload())

    def remove_bot(self):
        self.dispatch("GUILD_DELETE", {"id": str(self.id)})
        del self.members[self.discord.me]

    def begin_outage(self):
        self.dispatch("GUILD_DELETE", {"id": str(self.id), "unavailable": True})
        self.available = False

    def end_outage(self):
        self.available = True
        self.dispatch("GUILD_CREATE", self.gateway_payload() | {"unavailable": False})

    def member_payload(self, user, *, with_user=True):
        return {
            "roles": [str(role.id) for role in self.members[user]],
            "joined_at": self.bot_joined_at if user is self.discord.me else timestamp(user.id),
            "flags": 0,
            "deaf": False,
            "mute": False,
        } | ({"user": user.payload} if with_user else {})

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(self.owner.id),
            "roles": [role.payload() for role in self.roles],
            "features": [],
            "system_channel_id": self.system_channel and str(self.system_channel.id),
            "preferred_locale": "en-US",
        }

    def gateway_payload(self):
        """Without the presence intent, the only member listed is the bot."""
        return self.payload() | {
            "joined_at": self.bot_joined_at,
            "member_count": len(self.members),
            "members": [self.member_payload(self.discord.me)],
            "channels": [channel.gateway_payload() for channel in self.channels],
            "threads": [thread.payload() for thread in self.active_threads],
        }
