"""The WebSocket side: sessions, shards, intents and resuming."""

import asyncio
import json
import secrets
import time
from collections import deque
from compression import zstd
from contextlib import suppress

from aiohttp import WSMsgType, web

GUILDS, GUILD_MEMBERS, PRESENCES = 1 << 0, 1 << 1, 1 << 8
GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 9, 1 << 12, 1 << 15
DISPATCH, HEARTBEAT, IDENTIFY, PRESENCE, RESUME = 0, 1, 2, 3, 6
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11


class Connection:
    """A socket behind a queue, so that tests change the world without awaiting anything."""

    def __init__(self, socket, transport, is_compressed):
        self.socket, self.transport = socket, transport
        self.compressor = zstd.ZstdCompressor() if is_compressed else None
        self.outbox = asyncio.Queue()
        self.session = None
        self.pings = self.pongs = 0

    def send(self, op, data=None):
        self.outbox.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    def ping(self):
        self.pings += 1
        self.outbox.put_nowait(None)
        return self.pings

    async def write(self):
        with suppress(ConnectionError):
            while True:
                frame = await self.outbox.get()
                if frame is None:
                    await self.socket.ping()
                elif self.compressor:  # one stream for the whole connection, as Discord's is
                    packed = self.compressor.compress(frame.encode(), self.compressor.FLUSH_BLOCK)
                    await self.socket.send_bytes(packed)
                else:
                    await self.socket.send_str(frame)


class Session:
    def __init__(self, intents):
        self.id = secrets.token_hex(16)
        self.intents = intents
        self.reads_content = bool(intents & MESSAGE_CONTENT)
        self.sequence = 0
        self.unconfirmed = deque()
        self.connection = None

    def send(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.unconfirmed.append(frame)
        if self.connection:
            self.connection.outbox.put_nowait(frame)

    def confirm(self, sequence):
        while len(self.unconfirmed) > self.sequence - (sequence or 0):
            self.unconfirmed.popleft()

    def attach(self, connection):
        self.connection, connection.session = connection, self
        for frame in self.unconfirmed:
            connection.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, discord):
        self.discord = discord
        self.sessions = {}  # by shard
        self.shard_count = 1
        self.identifies = []  # the time of each
        self.resumes = 0
        self.handshakes = self.failing_handshakes = 0
        self.muted = False
        self.presence = None  # as the bot last sent it
        self._closed_until = 0
        self._connections = set()

    def session_for(self, server):
        return self.sessions.get((server.id >> 22) % self.shard_count if server else 0)

    def listener(self, server, intent):
        """The session that gets such an event, if any does."""
        session = self.session_for(server)
        audible = not self.muted and (server is None or server.available)
        return session if audible and session and session.intents & intent else None

    @property
    def connected(self):
        return sum(bool(s.connection) for s in self.sessions.values()) == self.shard_count

    def drop(self, *, resumable=True):
        """Cut every connection. What happens next is replayed only if it is resumable."""
        for connection in self._connections:
            self._detach(connection)
            connection.transport.abort()
        if not resumable:
            self.sessions.clear()

    def go_down(self, seconds):
        """Cut every connection and refuse new ones for a while. Sessions stay resumable."""
        self._closed_until = time.monotonic() + seconds
        self.drop()

    @property
    def status_text(self):
        """What members read under the bot's name."""
        presence = self.presence or {}
        activity = presence.get("game") or next(iter(presence.get("activities") or ()), None)
        return activity and (activity.get("state") or activity["name"])

    async def delivered(self):
        """Wait until the bot is connected and has read every event; it may still be at work."""
        await self.discord.until(lambda: self.connected)
        await self.discord.until(self.mark())

    def mark(self):
        """A condition that holds once the bot has read every event sent so far."""
        # A client reads frames in order, so its pong comes after everything sent before the ping.
        pings = {s.connection: s.connection.ping() for s in self.sessions.values()}
        return lambda: all(c.pongs >= ping for c, ping in pings.items())

    async def serve(self, request):
        self.handshakes += 1
        self.discord.changes.notify()
        if time.monotonic() < self._closed_until:
            return web.Response(status=503)
        if self.failing_handshakes:
            self.failing_handshakes -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse(autoping=False, compress=False, timeout=1)
        await socket.prepare(request)
        connection = Connection(
            socket, request.transport, request.query.get("compress") == "zstd-stream"
        )
        self._connections.add(connection)
        writer = asyncio.create_task(connection.write())
        connection.send(HELLO, {"heartbeat_interval": 41_250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.PONG:
                    connection.pongs += 1
                elif frame.type is WSMsgType.TEXT and (code := self._receive(connection, frame)):
                    await socket.close(code=code)
                self.discord.changes.notify()
        finally:
            writer.cancel()
            self._connections.remove(connection)
            self._detach(connection)
            self.discord.changes.notify()
        return socket

    def _detach(self, connection):
        if connection.session and connection.session.connection is connection:
            connection.session.connection = None

    def _receive(self, connection, frame):
        """Act on a frame; the result is a close code if the connection must end."""
        message = frame.json()
        op, data = message["op"], message.get("d")
        if op in (IDENTIFY, RESUME):
            if data["token"] != self.discord.app.token:
                return 4004
            return (self._identify if op == IDENTIFY else self._resume)(connection, data)
        if op == HEARTBEAT:
            if connection.session:
                connection.session.confirm(data)
            connection.send(HEARTBEAT_ACK)
        elif op == PRESENCE:
            self.presence = data
        else:
            self.discord.violations.append(f"gateway: unknown opcode {op}")
            return 4001
        return None

    def _identify(self, connection, data):
        discord, app = self.discord, self.discord.app
        self.identifies.append(time.monotonic())
        forbidden = GUILD_MEMBERS | PRESENCES | (0 if app.message_content else MESSAGE_CONTENT)
        if data["intents"] & forbidden:
            discord.violations.append("gateway: asked for a privileged intent that is off (4014)")
            return 4014
        shard, count = data.get("shard", (0, 1))
        if count < discord.shards:
            discord.violations.append(f"gateway: {count} shards of {discord.shards} (4011)")
            return 4011
        if count != self.shard_count:
            self.shard_count = count
            self.sessions.clear()
        self.presence = data.get("presence")
        session = self.sessions[shard] = Session(data["intents"])
        session.attach(connection)
        servers = [s for s in discord.joined_servers if self.session_for(s) is session]
        ready = {
            "v": 10,
            "user": app.user.payload,
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": discord.gateway_url,
            "shard": [shard, count],
            "application": {"id": str(app.id), "flags": app.flags},
        }
        session.send("READY", ready)
        for server in servers:
            if server.available and session.intents & GUILDS:
                session.send("GUILD_CREATE", server.gateway_payload() | {"unavailable": False})
        return None

    def _resume(self, connection, data):
        session = next((s for s in self.sessions.values() if s.id == data["session_id"]), None)
        if session is None:
            connection.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        session.confirm(data["seq"])
        session.attach(connection)
        session.send("RESUMED", {})
