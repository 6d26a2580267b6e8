"""Every use of discord.py's private parts, each with the reason that no public way will do.

tests/discord_app/test_internals.py has a test for each, to be run before allowing a new version.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any

import discord
import yarl
from discord import app_commands, shard
from discord.gateway import ReconnectWebSocket

log = logging.getLogger(__name__)

RESUME_SECONDS = 600  # longer than Discord keeps a session
REGIONAL_SECONDS = 15  # of trying to resume at the host that READY named
LONGEST_PAUSE_SECONDS = 15  # between two attempts to connect
ENTRY_POINT = 4  # the type of command that launches an Activity
HIDDEN, SPOILER = 1 << 17, 1 << 21  # flags of a channel

_channel_flags: dict[int, int] = {}  # only of the channels that have any


def is_spoiler(channel: discord.abc.Snowflake) -> bool:
    if isinstance(channel, discord.Thread):
        return bool(channel.flags.value & SPOILER)
    return bool(_channel_flags.get(channel.id, 0) & SPOILER)


def is_hidden(channel: discord.abc.Snowflake) -> bool:
    """Discord blanks the name and the permissions of a channel that the bot cannot view."""
    return bool(_channel_flags.get(channel.id, 0) & HIDDEN)


def aim_at(api_url: str) -> str:
    """Use another address for REST, if one is given. discord.py has no option for it."""
    discord.http.Route.BASE = api_url.rstrip("/") or discord.http.Route.BASE
    return discord.http.Route.BASE


def silence_voice_warnings() -> None:
    """Each new client would warn that the libraries for voice are missing."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def sync_with_entry_point(tree: app_commands.CommandTree) -> None:
    """An app with an Activity must keep its Entry Point command, which a tree cannot hold."""
    http, application_id = tree.client.http, tree.client.application_id or 0
    stored: list[Any] = await http.get_global_commands(application_id)
    entry_points = [command for command in stored if command["type"] == ENTRY_POINT]
    ours = [command.to_dict(tree) for command in tree.get_commands()]
    await http.bulk_upsert_global_commands(application_id, ours + entry_points)


class GatewayClient(discord.AutoShardedClient):
    """A client with the hooks into the gateway that discord.py lacks."""

    def __init__(self, gateway_url: str, **options: Any) -> None:
        super().__init__(**options)
        self._gateway_url = gateway_url
        self.http.ws_connect = self._open_socket  # type: ignore[method-assign]
        shard.Shard = _ResumingShard  # type: ignore[misc]
        self._before_parsing("GUILD_CREATE", _keep_flags_of_server)
        self._before_parsing("CHANNEL_CREATE", _keep_flags)
        self._before_parsing("CHANNEL_UPDATE", _keep_flags)
        self._before_parsing("INTERACTION_CREATE", _fill_in_channel)

    async def before_reading(self) -> None:
        """Awaited before each event is read. discord.py has no way to slow a flood of them."""

    def handle(self, event: str, *arguments: Any) -> None:
        """Called as each event is parsed.

        A public listener runs in a task, which may start after later events have been parsed,
        and which costs as much as learning a message.
        """

    def dispatch(self, event: str, /, *arguments: Any, **options: Any) -> None:
        try:
            self.handle(event, *arguments)
        except Exception:  # it would end the connection
            log.exception("Unexpected failure")
        super().dispatch(event, *arguments, **options)

    async def _open_socket(self, url: str, **options: Any) -> Any:
        if self._gateway_url:  # also for resuming, where Discord names a host of its own
            url = str(yarl.URL(self._gateway_url).with_query(yarl.URL(url).query))
        socket: Any = await type(self.http).ws_connect(self.http, url, **options)
        receive = socket.receive

        async def receive_in_turn(*arguments: Any, **options: Any) -> Any:
            await self.before_reading()
            return await receive(*arguments, **options)

        socket.receive = receive_in_turn
        return socket

    def _before_parsing(self, event: str, look: Callable[[dict[str, Any]], None]) -> None:
        """The public event for raw data would have every message's JSON parsed twice."""
        parse = self._connection.parsers[event]

        def look_and_parse(data: dict[str, Any]) -> None:
            look(data)
            parse(data)

        self._connection.parsers[event] = look_and_parse


def _keep_flags(channel: dict[str, Any]) -> None:
    """discord.py drops the flags of all channels but forums and threads."""
    _channel_flags.pop(int(channel["id"]), None)
    if flags := channel.get("flags"):
        _channel_flags[int(channel["id"])] = flags


def _keep_flags_of_server(server: dict[str, Any]) -> None:
    for channel in server.get("channels", ()):
        _keep_flags(channel)


def _fill_in_channel(interaction: dict[str, Any]) -> None:
    """discord.py ignores `channel_id`. Given this stand-in, it finds the channel in its cache."""
    if "channel" not in interaction and (channel_id := interaction.get("channel_id")):
        kind = (
            discord.ChannelType.text if "guild_id" in interaction else discord.ChannelType.private
        )
        interaction["channel"] = {"id": channel_id, "type": kind.value, "name": "", "position": 0}


class _ResumingShard(shard.Shard):
    """discord.py's shard starts a new session after one failed connection, and so loses events."""

    _down_since: float | None = None

    def launch(self) -> None:
        self._down_since = None
        super().launch()

    async def _handle_disconnect(self, e: Exception) -> None:
        if isinstance(e, discord.ConnectionClosed) or self._client.is_closed():
            await super()._handle_disconnect(e)
            return
        self._dispatch("shard_disconnect", self.id)
        if self._down_since is None:
            self._down_since = time.monotonic()
            log.warning("Can't reach the gateway (%s). Trying until I can", type(e).__name__)
        down_for = time.monotonic() - self._down_since
        if down_for >= REGIONAL_SECONDS:  # that host may be down while the main gateway works
            self.ws.gateway = self.ws.DEFAULT_GATEWAY
        await asyncio.sleep(min(1 + down_for / 10, LONGEST_PAUSE_SECONDS))
        resume = self.ws.session_id is not None and down_for < RESUME_SECONDS
        again = ReconnectWebSocket(self.id, resume=resume)
        self._queue_put(shard.EventItem(shard.EventType.resume, self, again))
