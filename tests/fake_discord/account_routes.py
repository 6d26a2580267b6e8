"""The bot's account, its commands, and the servers that it is in."""

from .commands import SLASH, check_commands
from .errors import ApiError, found, require
from .rest import Routes
from .snowflakes import snowflake

route = Routes()


@route("GET /users/@me")
def current_user(call):
    return call.discord.me.payload


@route("GET /users/{user_id}")
def get_user(call, user_id):
    return found(call.discord.users.get(int(user_id)), 10013, "User").payload


@route("POST /users/@me/channels")
def open_dm(call):
    return found(call.discord.users.get(int(call.body["recipient_id"])), 10013, "User").dm.payload()


@route("GET /users/@me/guilds")
def list_servers(call):
    limit = int(call.query.get("limit", 200))
    require(1 <= limit <= 200, "limit must be 1 to 200")
    after, before = int(call.query.get("after", 0)), int(call.query.get("before", 1 << 64))
    servers = [server for server in call.discord.joined_servers if after < server.id < before]
    page = servers[-limit:] if "before" in call.query else servers[:limit]
    return [{"id": str(server.id), "name": server.name, "features": []} for server in page]


@route("GET /applications/@me")
@route("GET /oauth2/applications/@me")
def application(call):
    return call.discord.app.payload()


@route("GET /gateway/bot")
def gateway(call):
    discord = call.discord
    limit = {
        "total": 1000,
        "remaining": 1000 - len(discord.gateway.identifies),
        "reset_after": 86_400_000,
        "max_concurrency": 16,
    }
    return {"url": discord.gateway_url, "shards": discord.shards, "session_start_limit": limit}


def own_application(call, application_id):
    if application_id != str(call.discord.app.id):
        raise ApiError(403, 20012, "You are not authorized to act on this application")
    return call.discord.app


@route("GET /applications/{application_id}/commands")
def list_commands(call, application_id):
    return list(own_application(call, application_id).commands.values())


@route("PUT /applications/{application_id}/commands")
def overwrite_commands(call, application_id):
    app = own_application(call, application_id)
    check_commands(call.body, app)
    previous, app.commands = app.commands, {}
    for command in call.body:
        key = command.get("type", SLASH), command["name"]
        needed = command.get("default_member_permissions")
        app.commands[key] = {
            "type": SLASH,
            "description": "",
            "dm_permission": True,
            **command,
            "id": previous[key]["id"] if key in previous else str(snowflake()),
            "application_id": application_id,
            "integration_types": command.get("integration_types") or app.integration_types,
            "default_member_permissions": None if needed is None else str(needed),
        }
    return list(app.commands.values())


def joined_server(call, server_id):
    server = call.discord.servers.get(int(server_id))
    return found(server if server and server.has_bot else None, 10004, "Guild")


@route("GET /guilds/{guild_id}")
def get_server(call, server_id):
    return joined_server(call, server_id).payload()


@route("GET /guilds/{guild_id}/roles")
def list_roles(call, server_id):
    return joined_server(call, server_id).payload()["roles"]


@route("GET /guilds/{guild_id}/channels")
def list_channels(call, server_id):
    channels = joined_server(call, server_id).channels
    return [channel.payload() for channel in channels if channel.visible]


@route("GET /guilds/{guild_id}/threads/active")
def list_active_threads(call, server_id):
    threads = [thread.payload() for thread in joined_server(call, server_id).active_threads]
    return {"threads": threads, "members": [t["member"] for t in threads if "member" in t]}


@route("GET /guilds/{guild_id}/members/{user_id}")
def get_member(call, server_id, user_id):
    server, user = joined_server(call, server_id), call.discord.users.get(int(user_id))
    return server.member_payload(found(user if user in server.members else None, 10007, "Member"))
