"""A message, as tests read and change it and as the bot receives it."""

import re
from dataclasses import dataclass, field
from typing import Any

from .snowflakes import snowflake, timestamp

SUPPRESS_EMBEDS, EPHEMERAL, LOADING, SILENT, HAS_SNAPSHOT = 4, 64, 128, 1 << 12, 1 << 14
ACTION_ROW, BUTTON, STRING_SELECT, CHANNEL_SELECT = 1, 2, 3, 8
COMMAND_LINK = re.compile(r"(?<!\\)</([-\w ]+):(\d+)>")
PIN_NOTICE, THREAD_NOTICE, REPLY, THREAD_STARTER = 6, 18, 19, 21


def embed_texts(embed):
    """Each piece of an embed's text: its name, the text, and Discord's limit for it."""
    yield "title", embed.get("title"), 256
    yield "description", embed.get("description"), 4096
    yield "author", embed.get("author", {}).get("name"), 256
    for entry in embed.get("fields", ()):
        yield "field name", entry.get("name"), 256
        yield "field value", entry.get("value"), 1024
    yield "footer", embed.get("footer", {}).get("text"), 2048


@dataclass(eq=False, slots=True)
class Message:
    channel: Any = field(repr=False)
    author: Any
    content: str = ""
    id: int = field(default_factory=snowflake)
    type: int = 0
    flags: int = 0
    embeds: Any = ()
    components: Any = ()
    attachments: Any = ()
    allowed_mentions: dict | None = None
    reply_to: Message | None = field(default=None, repr=False)
    pings_reply: bool = False
    snapshot: dict | None = None
    webhook_id: int | None = None
    interaction: Any = field(default=None, repr=False)
    nonce: Any = None
    pinned: bool = False
    deleted: bool = False
    edited_at: str | None = None
    edits: tuple = ()  # the text after each edit

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def silent(self):
        return bool(self.flags & SILENT)

    @property
    def loading(self):
        return bool(self.flags & LOADING)

    @property
    def text(self):
        """The content and the words of every embed."""
        pieces = [text for embed in self.embeds for _, text, _ in embed_texts(embed)]
        return "\n".join(filter(None, [self.content, *pieces]))

    @property
    def shown(self):
        """The text as a member reads it, with links to commands and channels by their names."""
        channels = self.channel.discord.channels
        text = COMMAND_LINK.sub(r"/\1", self.text)
        return re.sub(r"<#(\d+)>", lambda link: str(channels.get(int(link[1]), "#unknown")), text)

    @property
    def files(self):
        return {file.name: file.data for file in self.attachments}

    @property
    def buttons(self):
        """The buttons by their labels."""
        return {item.get("label"): item for item in self._items if item["type"] == BUTTON}

    @property
    def selects(self):
        """The select menus by their placeholders."""
        return {item.get("placeholder"): item for item in self._items if item["type"] != BUTTON}

    @property
    def _items(self):
        return [item for row in self.components for item in row["components"]]

    @property
    def mentions(self):
        if self.allowed_mentions is not None:
            return []
        users = self.channel.discord.users
        named = [users.get(int(id)) for id in re.findall(r"<@!?(\d+)>", self.content)]
        replied = [self.reply_to.author] if self.pings_reply else []
        return list(dict.fromkeys(filter(None, named + replied)))

    def edit(self, content):
        self.content = content
        self.edited_at = timestamp(snowflake())
        self.edits += (self.text,)
        self.announce("MESSAGE_UPDATE")

    def pin(self):
        self.pinned = True
        self.announce("MESSAGE_UPDATE")
        self.channel.add(Message(self.channel, self.author, type=PIN_NOTICE))

    def delete(self):
        self.deleted = True
        if not self.ephemeral:
            self.channel.remove(self)
            self.channel.dispatch_to_readers("MESSAGE_DELETE", lambda _: {"id": str(self.id)})

    def announce(self, event):
        if not self.ephemeral:
            self.channel.dispatch_to_readers(event, self._event)

    def _event(self, with_content):
        payload, server = self.payload(with_content), self.channel.server
        if server and self.author in server.members and not self.webhook_id:
            payload["member"] = server.member_payload(self.author, with_user=False)
        return payload

    def payload(self, with_content, *, nested=False):
        """Without the message content intent, only what is meant for the bot has its text."""
        discord, mentions = self.channel.discord, self.mentions
        for_the_bot = discord.me in (self.author, *mentions)
        if self.pings_reply and self.reply_to.interaction:  # such a ping alone does not count
            for_the_bot = discord.me.mention in self.content
        shown = with_content or not self.channel.server or for_the_bot
        payload = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": self.author.payload,
            "type": self.type,
            "flags": self.flags,
            "content": self.content if shown else "",
            "embeds": self.embeds if shown else [],
            "components": self.components if shown else [],
            "attachments": [discord.downloads.publish(f) for f in self.attachments if shown],
            "mentions": [user.payload for user in mentions],
            "mention_roles": re.findall(r"<@&(\d+)>", self.content),
            "mention_everyone": False,
            "pinned": self.pinned,
            "tts": False,
            "timestamp": timestamp(self.id),
            "edited_timestamp": self.edited_at,
        }
        if self.nonce is not None:
            payload["nonce"] = self.nonce
        if self.webhook_id:
            payload["webhook_id"] = str(self.webhook_id)
        if self.interaction:
            payload["application_id"] = str(self.webhook_id)
            payload["interaction_metadata"] = self.interaction.metadata
        if target := self.reply_to:
            payload["message_reference"] = target.reference(0)
            if not nested:
                quoted = None if target.deleted else target.payload(with_content, nested=True)
                payload["referenced_message"] = quoted
        if self.snapshot:
            frozen = self.snapshot["message"] | ({} if shown else {"content": ""})
            payload["message_reference"] = self.snapshot["reference"]
            payload["message_snapshots"] = [{"message": frozen}]
        return payload

    def reference(self, type):
        return {"type": type, "message_id": str(self.id), **self.channel.address}

    def freeze(self):
        """What a forward keeps of this message: its text as of now, and no author."""
        payload = self.payload(True)
        kept = ("type", "content", "embeds", "attachments", "timestamp", "edited_timestamp")
        return {"reference": self.reference(1), "message": {key: payload[key] for key in kept}}
