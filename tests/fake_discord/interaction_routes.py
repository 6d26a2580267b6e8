"""Answering an interaction: the callback, then edits and follow-ups through its token."""

from .commands import MESSAGE_MENU, check_choices
from .errors import ApiError, found, require
from .message_rules import write
from .messages import EPHEMERAL, LOADING, Message
from .replies import AUTOCOMPLETE, COMMAND, COMPONENT
from .rest import Routes

MESSAGE, DEFER, DEFER_UPDATE, UPDATE, CHOICES = 4, 5, 6, 7, 8
RESPONSES = {
    COMMAND: (MESSAGE, DEFER),
    COMPONENT: (MESSAGE, DEFER, DEFER_UPDATE, UPDATE),
    AUTOCOMPLETE: (CHOICES,),
}
SLASH_REPLY, MENU_REPLY = 20, 23
WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"

route = Routes()


def blank_message(reply):
    discord = reply.discord
    message = Message(reply.channel, discord.me, webhook_id=discord.app.id, interaction=reply)
    if reply.type == COMMAND:
        message.type = MENU_REPLY if reply.data["type"] == MESSAGE_MENU else SLASH_REPLY
    return message


def show(reply, message):
    if reply.as_a_guest and not reply.channel.allows(reply.user, "use_external_apps"):
        message.flags |= EPHEMERAL
    return reply.channel.add(message)


@route("POST /interactions/{interaction_id}/{interaction_token}/callback")
def callback(call, interaction_id, token):
    reply = call.discord.interactions.get(token)
    if reply is None or reply.missed or str(reply.interaction_id) != interaction_id:
        # A missed deadline is on record already.
        raise ApiError(404, 10062, "Unknown interaction", violation=not (reply and reply.missed))
    if reply.acknowledged_after is not None:
        was_told = not any(loss.hits for loss in call.discord.losses)
        raise ApiError(400, 40060, "Interaction has already been acknowledged", violation=was_told)
    kind, data = call.body["type"], call.body.get("data") or {}
    require(kind in RESPONSES[reply.type], f"response type {kind} does not fit the interaction")
    if kind == CHOICES:
        check_choices(data["choices"], reply.focused["type"])
        reply.offered = data["choices"]
    elif kind == MESSAGE:
        reply.original = show(reply, write(blank_message(reply), call, data))
    elif kind == DEFER:
        flags = data.get("flags") or 0
        require(not flags & ~EPHEMERAL, "a defer takes no flag but ephemeral")
        placeholder = blank_message(reply)
        placeholder.flags = flags | LOADING
        reply.original = show(reply, placeholder)
    elif kind == UPDATE:
        reply.original = write(existing(reply.clicked), call, data, editing=True)
    else:
        reply.original = reply.clicked
    reply.deferred = kind in (DEFER, DEFER_UPDATE)
    reply.written = kind in (MESSAGE, DEFER, UPDATE)
    reply.record_progress(call.at)
    return (
        callback_result(reply, kind) if call.query.get("with_response") in ("1", "true") else None
    )


def callback_result(reply, kind):
    interaction, resource = {"id": str(reply.interaction_id), "type": reply.type}, {"type": kind}
    if reply.written:
        interaction |= {
            "response_message_id": str(reply.original.id),
            "response_message_loading": reply.original.loading,
            "response_message_ephemeral": reply.original.ephemeral,
        }
        resource["message"] = reply.original.payload(True)
    return {"interaction": interaction, "resource": resource}


def existing(message):
    gone = message is None or message.deleted or message.channel.deleted
    return found(None if gone else message, 10008, "Message")


def reply_for(call, application_id, token):
    reply = call.discord.interactions.get(token)
    if not reply or reply.acknowledged_after is None or application_id != str(call.discord.app.id):
        raise ApiError(404, 10015, "Unknown Webhook", violation=not (reply and reply.missed))
    if reply.expired or reply.revoked:
        raise ApiError(401, 50027, "Invalid Webhook Token", violation=reply.expired)
    return reply


def message_for(reply, message_id):
    if message_id == "@original":
        return existing(reply.original)
    own = filter(None, [reply.original, *reply.follow_ups])
    return existing(next((message for message in own if str(message.id) == message_id), None))


@route(f"POST {WEBHOOK}")
def follow_up(call, application_id, token):
    reply = reply_for(call, application_id, token)
    found(None if reply.channel.deleted else reply.channel, 10003, "Channel")
    message = reply.original
    if message and message.loading and not message.deleted:
        if (call.body.get("flags") or 0) & EPHEMERAL and not message.ephemeral:
            call.violation("a private follow-up became public, as it replaced a public defer")
        write(message, call, call.body, editing=True)
    else:
        if reply.as_a_guest and len(reply.follow_ups) >= 5:
            raise ApiError(400, 40094, "This interaction has hit the maximum of follow-ups")
        message = show(reply, write(blank_message(reply), call, call.body))
        reply.follow_ups.append(message)
    reply.record_progress(call.at)
    return message.payload(True)


@route(f"GET {WEBHOOK}/messages/{{message_id}}")
def get_message(call, application_id, token, message_id):
    return message_for(reply_for(call, application_id, token), message_id).payload(True)


@route(f"PATCH {WEBHOOK}/messages/{{message_id}}")
def edit_message(call, application_id, token, message_id):
    reply = reply_for(call, application_id, token)
    message = write(message_for(reply, message_id), call, call.body, editing=True)
    reply.written |= message is reply.original
    reply.record_progress(call.at)
    return message.payload(True)


@route(f"DELETE {WEBHOOK}/messages/{{message_id}}")
def delete_message(call, application_id, token, message_id):
    reply = reply_for(call, application_id, token)
    message_for(reply, message_id).delete()
    reply.record_progress(call.at)
