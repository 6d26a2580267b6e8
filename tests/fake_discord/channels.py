"""Channels, threads and DMs, with their history."""

import itertools
from bisect import bisect_left, bisect_right, insort
from datetime import UTC, datetime, timedelta

from . import permissions
from .gateway import DIRECT_MESSAGES, GUILD_MESSAGES
from .messages import THREAD_NOTICE, THREAD_STARTER, Message
from .snowflakes import old_snowflake, snowflake, timestamp

TEXT, DM, VOICE, GROUP_DM, CATEGORY, NEWS = range(6)
PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 11, 12, 15
OBFUSCATED, SPOILER = 1 << 17, 1 << 21


class Conversation:
    """Whatever holds messages."""

    server = parent = None
    archived = nsfw = spoiler = False
    sending = "send_messages"

    def __init__(self, discord, id, type, name):
        self.discord, self.id, self.type, self.name = discord, id, type, name
        self.messages = {}
        self._ids = []
        self._last_id = None
        discord.channels[id] = self

    def __repr__(self):
        return f"#{self.name}"

    @property
    def mention(self):
        return f"<#{self.id}>"

    @property
    def deleted(self):
        return self.id not in self.discord.channels

    @property
    def address(self):
        server = {"guild_id": str(self.server.id)} if self.server else {}
        return {"channel_id": str(self.id), **server}

    def allows(self, user, *names):
        wanted = permissions.bits(*names)
        return self.permissions(user) & wanted == wanted

    @property
    def visible(self):
        """Whether the bot can see it."""
        member = self.server is None or self.server.has_bot
        return member and self.allows(self.discord.me, "view_channel")

    @property
    def posts(self):
        """What the bot has posted here by itself, in answer to no interaction."""
        me = self.discord.me
        return [m for m in self.messages.values() if m.author is me and not m.interaction]

    def add(self, message):
        if not message.ephemeral:
            self._store(message)
            message.announce("MESSAGE_CREATE")
        return message

    def seed(self, texts, *authors, ago=timedelta()):
        """Add history, oldest first, without any event. The authors take turns."""
        pairs = zip(texts, itertools.cycle(authors or [self.server.owner]))
        return [self._store(Message(self, author, text, snowflake(ago))) for text, author in pairs]

    def webhook_says(self, text, name="webhook"):
        author = self.discord.user(name, bot=True)
        return self.add(Message(self, author, text, webhook_id=author.id))

    def bulk_delete(self, messages):
        for message in messages:
            self.remove(message)
        ids = [str(message.id) for message in messages]
        self.dispatch_to_readers("MESSAGE_DELETE_BULK", lambda _: {"ids": ids})

    def _store(self, message):
        self.messages[message.id] = message
        insort(self._ids, message.id)
        self._last_id = max(message.id, self._last_id or 0)
        return message

    def remove(self, message):
        message.deleted = True
        del self.messages[message.id]
        del self._ids[bisect_left(self._ids, message.id)]

    def page(self, limit, before=None, after=None, around=None):
        """One page of history, newest first whichever way it was asked for."""
        if after is not None:
            start = bisect_right(self._ids, after)
            end = start + limit
        elif around is not None:
            start = bisect_left(self._ids, around) - limit // 2
            end = start + limit
        else:
            end = len(self._ids) if before is None else bisect_left(self._ids, before)
            start = end - limit
        return [self.messages[id] for id in reversed(self._ids[max(start, 0) : end])]

    def dispatch_to_readers(self, event, build):
        """Send a message event; `build` is told whether the bot may see content."""
        intent = GUILD_MESSAGES if self.server else DIRECT_MESSAGES
        session = self.discord.gateway.listener(self.server, intent)
        if session and self.visible:
            session.send(event, build(session.reads_content) | self.address)

    def payload(self):
        payload = {
            "id": str(self.id),
            "type": self.type,
            "flags": SPOILER if self.spoiler else 0,
            "last_message_id": self._last_id and str(self._last_id),
        }
        if self.server:
            parent_id = self.parent and str(self.parent.id)
            payload |= {"guild_id": str(self.server.id), "name": self.name, "parent_id": parent_id}
        return payload

    def partial_payload(self, user):
        """As an interaction carries it: never obfuscated, and never with its overwrites."""
        payload = self.payload() | {"permissions": str(self.permissions(user))}
        payload.pop("permission_overwrites", None)
        return payload


class DirectMessages(Conversation):
    def __init__(self, user):
        super().__init__(user.discord, old_snowflake(), DM, user.name)
        self.user = user

    def permissions(self, user):
        return permissions.ORDINARY if user in (self.user, self.discord.me) else 0

    def payload(self):
        return super().payload() | {"recipients": [self.user.payload]}


class PrivateChat(Conversation):
    """People among themselves, where only a member's own install of the app reaches."""

    def __init__(self, discord, users):
        super().__init__(discord, old_snowflake(), DM if len(users) == 2 else GROUP_DM, "chat")
        self.users = users

    def permissions(self, user):
        return permissions.ORDINARY if user in self.users else 0

    def payload(self):
        group = {"name": self.name, "icon": None, "owner_id": str(self.users[0].id)}
        people = {"recipients": [user.payload for user in self.users[1:]]}
        return super().payload() | people | (group if self.type == GROUP_DM else {})


class Channel(Conversation):
    def __init__(self, server, name, type, category, nsfw, spoiler, overwrites, ago):
        super().__init__(server.discord, snowflake(ago) if ago else old_snowflake(), type, name)
        self.server, self.parent, self.nsfw, self.overwrites = server, category, nsfw, overwrites
        self.spoiler = spoiler
        self.position = len(server.channels)
        self.threads = []

    def permissions(self, user):
        return permissions.compute(self.server, user, self.overwrites, self.sending)

    def overwrite(self, target, **allowed):
        """Replace a role's or a member's overwrite; with no permissions given, remove it."""
        with self.server.changing_access(self):
            self.overwrites.pop(target, None)
            if allowed:
                self.overwrites[target] = permissions.split(**allowed)

    def update(self, *, name=None, nsfw=None, spoiler=None):
        with self.server.changing_access(self):
            self.name = name or self.name
            self.nsfw = self.nsfw if nsfw is None else nsfw
            self.spoiler = self.spoiler if spoiler is None else spoiler

    def delete(self):
        """Its threads go with it, with no event of their own."""
        self.server.dispatch("CHANNEL_DELETE", self.gateway_payload())
        self.server.channels.remove(self)
        for gone in (self, *self.threads):
            del self.discord.channels[gone.id]

    def thread(self, name, *, private=False, members=(), archived=False, on=None, spoiler=False):
        """A thread, started `on` a message or by itself."""
        thread = Thread(self, on.id if on else snowflake(), name, private, members, archived)
        thread.spoiler = spoiler
        self.threads.append(thread)
        if not archived:
            thread.dispatch("THREAD_CREATE", thread.payload() | {"newly_created": True})
        if on:
            thread.add(Message(thread, on.author, type=THREAD_STARTER, reply_to=on))
        elif self.type == TEXT and not private and not archived:
            self.add(Message(self, thread.owner, name, thread.id, THREAD_NOTICE))
        return thread

    def post(self, author, title, text):
        """A forum post: a thread whose first message shares its id."""
        thread = self.thread(title, members=[author])
        thread.add(Message(thread, author, text, thread.id))
        return thread

    def payload(self):
        overwrites = [
            {"id": str(to.id), "type": to.overwrite_type, "allow": str(allow), "deny": str(deny)}
            for to, (allow, deny) in self.overwrites.items()
        ]
        voice = {"bitrate": 64_000, "user_limit": 0} if self.type == VOICE else {}
        own = {"position": self.position, "nsfw": self.nsfw, "permission_overwrites": overwrites}
        return super().payload() | own | voice

    def gateway_payload(self):
        if self.visible:
            return self.payload()
        view = str(permissions.bits("view_channel"))
        nobody = {"id": str(self.server.id), "type": 0, "allow": "0", "deny": view}
        return self.payload() | {
            "name": "___hidden___",
            "flags": OBFUSCATED,
            "nsfw": False,
            "last_message_id": None,
            "permission_overwrites": [nobody],
        }


class Thread(Conversation):
    sending = "send_messages_in_threads"

    def __init__(self, parent, id, name, private, members, archived):
        super().__init__(parent.discord, id, PRIVATE_THREAD if private else PUBLIC_THREAD, name)
        self.server, self.parent, self.private = parent.server, parent, private
        self.members, self.archived = list(members), archived
        self.owner = self.members[0] if members else self.server.owner
        self.archived_at = datetime.now(UTC)

    @property
    def nsfw(self):
        return self.parent.nsfw

    def permissions(self, user):
        value = permissions.compute(self.server, user, self.parent.overwrites, self.sending)
        admitted = user in self.members or value & permissions.bits("manage_threads")
        return value if admitted or not self.private else 0

    def dispatch(self, event, data):
        if self.visible:
            self.server.dispatch(event, data)

    def archive(self, archived=True):
        self.archived, self.archived_at = archived, datetime.now(UTC)
        self.dispatch("THREAD_UPDATE", self.payload())

    def update(self, *, spoiler):
        self.spoiler = spoiler
        self.dispatch("THREAD_UPDATE", self.payload())

    def add(self, message):
        if self.archived and not message.ephemeral:
            self.archive(False)
        return super().add(message)

    def invite(self, user):
        self.members.append(user)
        if user is self.discord.me:
            self.dispatch("THREAD_CREATE", self.payload())
            self._members_changed(added_members=[self.member_payload(user)])

    def expel(self, user):
        if user is self.discord.me:
            self._members_changed(removed_member_ids=[str(user.id)])
        self.members.remove(user)

    def _members_changed(self, **change):
        ids = {"id": str(self.id), "guild_id": str(self.server.id)}
        self.dispatch("THREAD_MEMBERS_UPDATE", ids | {"member_count": len(self.members)} | change)

    def delete(self):
        payload = self.payload()
        kept = ("id", "guild_id", "parent_id", "type")
        self.dispatch("THREAD_DELETE", {key: payload[key] for key in kept})
        self.parent.threads.remove(self)
        del self.discord.channels[self.id]

    def member_payload(self, user):
        joined = timestamp(self.id)
        return {"id": str(self.id), "user_id": str(user.id), "join_timestamp": joined, "flags": 0}

    def payload(self):
        me = self.discord.me
        return super().payload() | {
            "owner_id": str(self.owner.id),
            "message_count": len(self.messages),
            "member_count": len(self.members),
            "thread_metadata": {
                "archived": self.archived,
                "archive_timestamp": self.archived_at.isoformat(),
                "auto_archive_duration": 1440,
                "locked": False,
            },
            **({"member": self.member_payload(me)} if me in self.members else {}),
        }
