"""One interaction, from the member's side: what was sent, and all that came back."""

import asyncio
import secrets
import time
from datetime import timedelta

from . import permissions
from .commands import BY_SERVER, context_of, insist, installs
from .snowflakes import snowflake
from .waiting import PATIENCE, Changes

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
TOKEN_LIFE = 15 * 60


class Reply:
    """Also reads like its `message`: content, text, embeds, files, buttons, ephemeral, edits."""

    def __init__(self, user, channel, type, data, *, clicked=None, focused=None):
        self.discord = discord = channel.discord
        server = channel.server
        insist(not server or user in server.members, f"{user} is not in {channel}'s server")
        insist(not channel.deleted, f"{channel} was deleted")
        insist(channel.allows(user, "view_channel"), f"{user} cannot see {channel}")
        self._session = discord.gateway.session_for(server)
        insist(self._session, "the bot is offline")

        self.user, self.channel, self.type, self.data = user, channel, type, data
        self.clicked, self.focused = clicked, focused
        # A button works through the install that posted it, whoever presses it.
        posted_by = clicked and clicked.interaction
        self.installs = (posted_by.installs if posted_by else {}) | installs(user, channel)
        self.interaction_id = snowflake(timedelta(seconds=discord.token_age))
        self.token = secrets.token_hex(16)
        self.original = None  # what the bot calls @original
        self.written = False  # whether this interaction has put anything into it
        self.follow_ups = []
        self.offered = None
        self.deferred = self.missed = self.revoked = False
        self.acknowledged_after = self.seconds = None
        self._changes = Changes()

        discord.interactions[self.token] = self
        payload = self._payload()
        self._timer = asyncio.get_running_loop().call_later(discord.deadline, self._miss)
        self._sent_at = time.perf_counter()
        self._expires_at = self._sent_at + TOKEN_LIFE - discord.token_age
        self._session.send("INTERACTION_CREATE", payload)

    def __getattr__(self, name):
        if self.message is None:
            raise AttributeError(f"no {name}: the bot has shown no message")
        return getattr(self.message, name)

    def __repr__(self):
        shown = self.offered if self.type == AUTOCOMPLETE else [m.text for m in self.messages]
        return f"<reply to {self.data.get('name') or self.data['custom_id']}: {shown}>"

    @property
    def messages(self):
        """All that this interaction now shows."""
        written = [self.original] if self.written else []
        return [message for message in written + self.follow_ups if not message.deleted]

    @property
    def message(self):
        """The original response or, if that is gone or untouched, the first follow-up."""
        return next(iter(self.messages), None)

    @property
    def choices(self):
        return [choice["value"] for choice in self.offered]

    @property
    def as_a_guest(self):
        """Whether only a member's own install brought the app here."""
        return BY_SERVER not in self.installs

    @property
    def expired(self):
        return time.perf_counter() > self._expires_at

    def expire(self):
        """Let the token's 15 minutes pass, unknown to the bot's clock."""
        self.revoked = True

    async def acknowledged(self):
        """Wait for the first response, which may be a defer."""
        return await self.until(lambda _: self.acknowledged_after is not None)

    async def answered(self, timeout=PATIENCE):
        """Wait until there is something to read, past any defer."""
        return await self.until(lambda _: self.seconds is not None, timeout)

    async def until(self, wanted, timeout=PATIENCE):
        """Wait for a text in any of its messages, or until a function of the reply is true."""

        def arrived():
            assert not self.missed, f"The application did not respond: {self}"
            if isinstance(wanted, str):
                return any(wanted in message.text for message in self.messages)
            return wanted(self)

        await self._changes.until(arrived, lambda: f"{wanted!r} in {self}", timeout)
        return self

    def record_progress(self, at):
        """Take note of a request for this interaction that Discord has accepted."""
        if self.acknowledged_after is None:
            self.acknowledged_after = at - self._sent_at
            self._timer.cancel()
        readable = self.offered is not None or any(not m.loading for m in self.messages)
        # A slow answer that turns out private leaves "…" in public until that is deleted.
        being_replaced = self.message is not None and self.message.content == "…"
        if self.seconds is None and readable and not being_replaced:
            self.seconds = at - self._sent_at
        self._changes.notify()

    def _miss(self):
        self.missed = True
        # A bot that the test has killed or cut off is not to blame.
        if self._session.connection:
            self.discord.violations.append(f"no response in {self.discord.deadline} s: {self}")
        self._changes.notify()

    @property
    def metadata(self):
        return {
            "id": str(self.interaction_id),
            "type": self.type,
            "user": self.user.payload,
            "authorizing_integration_owners": {str(k): str(v) for k, v in self.installs.items()},
        }

    def _payload(self):
        discord, channel, server = self.discord, self.channel, self.channel.server
        granted = permissions.AS_A_GUEST if self.as_a_guest else channel.permissions(discord.me)
        payload = self.metadata | {
            "application_id": str(discord.app.id),
            "token": self.token,
            "version": 1,
            "data": self.data,
            "context": context_of(channel),
            "channel": channel.partial_payload(self.user),
            "app_permissions": str(granted),
            "attachment_size_limit": discord.upload_limit,
            "locale": "en-US",
            "entitlements": [],
            **channel.address,
        }
        if server:
            del payload["user"]
            held = {"permissions": payload["channel"]["permissions"]}
            payload["member"] = server.member_payload(self.user) | held
            payload["guild"] = {"id": str(server.id), "locale": "en-US", "features": []}
            payload["guild_locale"] = "en-US"
        if discord.channel_id_alone:
            del payload["channel"]
        if self.clicked:
            payload["message"] = self.clicked.payload(True)
        return payload
