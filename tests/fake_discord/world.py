"""The whole fake: the application, its servers, and the HTTP server in front of them."""

import secrets
from contextlib import contextmanager
from fnmatch import fnmatchcase

from aiohttp import web

from . import account_routes, channel_routes, interaction_routes, rest
from .channels import PrivateChat
from .commands import BY_SERVER, BY_USER, ENTRY_POINT
from .faults import Failure, Fault, Hold
from .files import Downloads, File
from .gateway import Gateway
from .servers import Server
from .snowflakes import LONG_AGO_MS, snowflake, snowflake_at
from .users import User
from .waiting import PATIENCE, Changes

MESSAGE_CONTENT_APPROVED, MESSAGE_CONTENT_TOGGLED = 1 << 18, 1 << 19


class Application:
    def __init__(self, discord):
        self.user = discord.user("Lorem Bot", bot=True)
        self.owner = discord.user("operator")
        self.id = self.user.id
        self.token = f"loopback.{secrets.token_hex(16)}"
        self.flags = MESSAGE_CONTENT_TOGGLED
        self.commands = {}
        self.user_install = False  # the portal's setting
        self.privacy_policy_url = "https://example.com/privacy"

    @property
    def integration_types(self):
        return [BY_SERVER, BY_USER] if self.user_install else [BY_SERVER]

    def enable_activities(self):
        """The portal then makes an Entry Point command, which no bulk overwrite may drop."""
        self.commands[ENTRY_POINT, "launch"] = {
            "id": str(snowflake()),
            "application_id": str(self.id),
            "type": ENTRY_POINT,
            "name": "launch",
            "description": "Launch an activity",
            "handler": 2,
            "default_member_permissions": None,
            "integration_types": self.integration_types,
            "contexts": [0, 1, 2],
        }

    @property
    def message_content(self):
        return bool(self.flags & (MESSAGE_CONTENT_APPROVED | MESSAGE_CONTENT_TOGGLED))

    @message_content.setter
    def message_content(self, allowed):
        self.flags = MESSAGE_CONTENT_TOGGLED if allowed else 0

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.user.name,
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": self.owner.payload,
            "verify_key": "",
            "flags": self.flags,
            "integration_types_config": {str(kind): {} for kind in self.integration_types},
        } | ({"privacy_policy_url": self.privacy_policy_url} if self.privacy_policy_url else {})


class FakeDiscord:
    """Use with `async with`. `openapi` is the path of Discord's schema; without it none applies."""

    def __init__(self, *, openapi=None, shards=1):
        self.openapi, self.shards = openapi, shards
        self.deadline = 3
        self.latency = 0  # seconds added to each REST call, half on the way in and half out
        self.channel_id_alone = False  # interactions come without their `channel`
        self.token_age = 0  # seconds that each new interaction's token has already lived
        self.upload_limit = 10 * 2**20
        self.users, self.servers, self.channels, self.interactions = {}, {}, {}, {}
        self.calls, self.violations, self.failures, self.holds = [], [], [], []
        self.losses = []
        self.nonces = {}
        self.changes = Changes()
        self.gateway = Gateway(self)
        self.downloads = Downloads(self)
        self.app = Application(self)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**30)
        app.router.add_get("/gateway", self.gateway.serve)
        routes = interaction_routes.route + channel_routes.route + account_routes.route
        for method, path, handler in routes:
            app.router.add_route(method, rest.PREFIX + path, rest.endpoint(self, path, handler))
        app.router.add_route("*", "/api/{rest:.*}", rest.observed(self, rest.unknown_route))
        download = rest.observed(self, lambda request, _: self.downloads.download(request))
        app.router.add_get("/{path:.*}", download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{port}"
        self.api_url = self.url + rest.PREFIX
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        for hold in self.holds:
            hold.release()
        self.gateway.drop()
        await self._runner.cleanup()

    @property
    def me(self):
        """The bot's user."""
        return self.app.user

    @property
    def joined_servers(self):
        return [server for server in self.servers.values() if server.has_bot]

    def user(self, name, *, bot=False):
        user = User(self, name, bot)
        self.users[user.id] = user
        return user

    def server(self, name="server", *, bot=True, commands=True):
        """With `bot=False`, only the commands are installed. Servers take shards in turn."""
        server = Server(self, snowflake_at(LONG_AGO_MS + len(self.servers)), name, commands)
        self.servers[server.id] = server
        if bot and commands:
            server.add_bot()
        return server

    def private_chat(self, *users):
        return PrivateChat(self, users)

    def switch_application(self):
        """Become another application, which is in no server. Assign the result to `app` to undo."""
        previous, self.app = self.app, Application(self)
        return previous

    @contextmanager
    def unseen(self):
        """Changes made inside reach the bot by no event."""
        self.gateway.muted = True
        try:
            yield
        finally:
            self.gateway.muted = False

    def serve(self, pattern, data, **faults):
        """Offer a download at the paths that match, such as "*/996.txt"."""
        file = self.downloads.static[pattern] = File(pattern, data, **faults)
        return file

    def fail(
        self, pattern, status, *, times=1, skip=0, retry_after=0.05, code=0, message="Injected"
    ):
        self.failures.append(Failure(pattern, times, skip, status, retry_after, code, message))
        return self.failures[-1]

    def lose_answer(self, pattern, *, skip=0):
        """The request has its effect, and the bot gets a 502 all the same."""
        self.losses.append(Fault(pattern, 1, skip))

    def hold(self, pattern, *, skip=0):
        self.holds.append(Hold(pattern, skip, self.changes))
        return self.holds[-1]

    def requests(self, pattern="*"):
        return [call for call in self.calls if fnmatchcase(call.line, pattern)]

    async def until(self, condition, timeout=PATIENCE):
        """Wait for something that the bot brings about by a request, a frame or a log line."""
        where = condition.__code__
        place = f"the condition at {where.co_filename}:{where.co_firstlineno}"
        return await self.changes.until(condition, lambda: place, timeout)

    def take_violations(self):
        """The violations so far, which then no longer fail the test."""
        taken, self.violations = self.violations, []
        return taken
