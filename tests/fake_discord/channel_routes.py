"""Reading channels and threads, and posting in them."""

from datetime import datetime

from .channels import CATEGORY, FORUM, NEWS, TEXT, VOICE
from .errors import ApiError, found, require
from .message_rules import write
from .messages import EPHEMERAL, REPLY, Message
from .rest import Routes

CHANNEL = "/channels/{channel_id}"

route = Routes()


def channel_for(call, channel_id, *needed, writing=False):
    """Trying to read is fair, as access can end unannounced; a forbidden post is a violation."""
    channel = found(call.discord.channels.get(int(channel_id)), 10003, "Channel")
    if channel.server and not channel.server.available:
        raise ApiError(503, 0, "Service Unavailable", violation=False)
    if not channel.visible:
        raise ApiError(403, 50001, "Missing Access", violation=writing)
    if writing:
        needed += (channel.sending,)
    if not channel.allows(call.discord.me, *needed):
        raise ApiError(403, 50013, f"Missing Permissions: one of {needed}", violation=writing)
    return channel


def page_size(call, least):
    limit = int(call.query.get("limit", 50))
    require(least <= limit <= 100, f"limit must be {least} to 100")
    return limit


@route(f"GET {CHANNEL}")
def get_channel(call, channel_id):
    return channel_for(call, channel_id).payload()


@route(f"GET {CHANNEL}/messages")
def history(call, channel_id):
    channel, limit = channel_for(call, channel_id), page_size(call, 1)
    anchors = {k: int(v) for k, v in call.query.items() if k in ("before", "after", "around")}
    require(len(anchors) <= 1, "before, after and around exclude each other")
    if channel.type == VOICE and not channel.allows(call.discord.me, "connect"):
        raise ApiError(403, 50001, "Missing Access", violation=False)
    if not channel.allows(call.discord.me, "read_message_history"):
        return []
    with_content = call.discord.app.message_content
    return [message.payload(with_content) for message in channel.page(limit, **anchors)]


@route(f"GET {CHANNEL}/messages/{{message_id}}")
def get_message(call, channel_id, message_id):
    messages = channel_for(call, channel_id, "read_message_history").messages
    message = found(messages.get(int(message_id)), 10008, "Message")
    return message.payload(call.discord.app.message_content)


@route(f"POST {CHANNEL}/messages")
def create_message(call, channel_id):
    body, reference = call.body, call.body.get("message_reference")
    uses = {
        "attach_files": call.files,
        "embed_links": body.get("embeds"),
        "read_message_history": reference,
    }
    channel = channel_for(call, channel_id, *filter(uses.get, uses), writing=True)
    if channel.type in (CATEGORY, FORUM):
        raise ApiError(400, 50008, "Cannot send messages in a non-text channel")
    require(not (body.get("flags") or 0) & EPHEMERAL, "only interaction replies can be ephemeral")
    message = Message(channel, call.discord.me, nonce=body.get("nonce"))
    require(len(str(message.nonce)) <= 25, "the nonce is too long")
    if body.get("enforce_nonce") and (earlier := call.discord.nonces.get(message.nonce)):
        return earlier.payload(True)
    if reference:
        message.reply_to = channel.messages.get(int(reference["message_id"]))
        if message.reply_to:
            message.type = REPLY
        elif reference.get("fail_if_not_exists", True):
            raise ApiError(400, 50035, "Unknown message to reply to", violation=False)
    call.discord.nonces[message.nonce] = channel.add(write(message, call, body))
    return message.payload(True)


def own_message(call, channel_id, message_id):
    message = found(channel_for(call, channel_id).messages.get(int(message_id)), 10008, "Message")
    if message.author is not call.discord.me:
        raise ApiError(403, 50005, "Cannot change a message authored by another user")
    return message


@route(f"PATCH {CHANNEL}/messages/{{message_id}}")
def edit_message(call, channel_id, message_id):
    message = own_message(call, channel_id, message_id)
    return write(message, call, call.body, editing=True).payload(True)


@route(f"DELETE {CHANNEL}/messages/{{message_id}}")
def delete_message(call, channel_id, message_id):
    own_message(call, channel_id, message_id).delete()


@route(f"POST {CHANNEL}/typing")
def typing(call, channel_id):
    channel_for(call, channel_id, writing=True)


def archived_threads(call, channel_id, wanted, *needed, by_id=False):
    channel = channel_for(call, channel_id, "read_message_history", *needed)
    if channel.type not in (TEXT, NEWS, FORUM):
        raise ApiError(400, 50024, "Cannot execute action on this channel type")
    key = (lambda thread: thread.id) if by_id else (lambda thread: thread.archived_at)
    threads = sorted((t for t in channel.threads if t.archived and wanted(t)), key=key)[::-1]
    if before := call.query.get("before"):
        bound = int(before) if by_id else datetime.fromisoformat(before)
        threads = [thread for thread in threads if key(thread) < bound]
    limit = page_size(call, 2)
    page = [thread.payload() for thread in threads[:limit]]
    members = [thread["member"] for thread in page if "member" in thread]
    return {"threads": page, "members": members, "has_more": len(threads) > limit}


@route(f"GET {CHANNEL}/threads/archived/public")
def public_archived(call, channel_id):
    return archived_threads(call, channel_id, lambda thread: not thread.private)


@route(f"GET {CHANNEL}/threads/archived/private")
def private_archived(call, channel_id):
    return archived_threads(call, channel_id, lambda thread: thread.private, "manage_threads")


@route(f"GET {CHANNEL}/users/@me/threads/archived/private")
def joined_archived(call, channel_id):
    me = call.discord.me
    return archived_threads(call, channel_id, lambda t: t.private and me in t.members, by_id=True)


@route(f"GET {CHANNEL}/thread-members")
def list_thread_members(call, channel_id):
    raise ApiError(403, 50001, "Missing Access: this needs the server members intent")


@route(f"PUT {CHANNEL}/thread-members/@me")
def join_thread(call, channel_id):
    thread = channel_for(call, channel_id)
    if call.discord.me not in thread.members:
        thread.invite(call.discord.me)


@route(f"GET {CHANNEL}/thread-members/{{user_id}}")
def get_thread_member(call, channel_id, user_id):
    thread = channel_for(call, channel_id)
    user = next((user for user in thread.members if str(user.id) == user_id), None)
    return thread.member_payload(found(user, 10007, "Member"))
