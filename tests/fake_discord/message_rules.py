"""What the bot may put in a message: Discord's limits, and this project's promise of quiet."""

import re
from dataclasses import replace

from .commands import GROUP, SUBCOMMAND
from .errors import ApiError, require, require_length
from .messages import (
    ACTION_ROW,
    BUTTON,
    CHANNEL_SELECT,
    COMMAND_LINK,
    LOADING,
    STRING_SELECT,
    SUPPRESS_EMBEDS,
    embed_texts,
)
from .snowflakes import snowflake, timestamp

LINK_STYLE = 5
LINK = re.compile(r"https?://[^\s<]|discord(?:\.gg|(?:app)?\.com/invite)/\w", re.IGNORECASE)
# An escape, code, or a link in angle brackets: Discord previews none of them.
INERT = re.compile(r"\\[\\`<]|(`+).+?\1|<https?://[^\s>]+>", re.DOTALL | re.IGNORECASE)


def write(message, call, body, *, editing=False):
    """Fill in a new message, or edit one, from the bot's request. A refusal changes nothing."""
    changes = {key: body[key] or [] for key in ("embeds", "components") if key in body}
    if "content" in body:
        changes["content"] = (body["content"] or "").strip()
        require_length(body["content"], "content", 2000)
    kept = message.attachments
    if "attachments" in body:
        ids = {int(attachment["id"]) for attachment in body["attachments"] or ()}
        kept = [file for file in kept if file.id in ids]
    changes["attachments"] = [*kept, *call.files]
    changes["allowed_mentions"] = body.get("allowed_mentions")
    changes["flags"] = message.flags & ~LOADING
    if (flags := body.get("flags")) is not None:
        editable = SUPPRESS_EMBEDS if editing else ~0
        changes["flags"] = changes["flags"] & ~editable | flags & editable

    draft = replace(message, **changes)
    check_limits(draft, call.discord.upload_limit)
    for problem in disturbances(draft, body):
        call.violation(f"{problem}: {draft.text[:200]!r}")
    for key, value in changes.items():
        setattr(message, key, value)
    if editing:
        message.edited_at = timestamp(snowflake())
        message.edits += (message.text,)
        message.announce("MESSAGE_UPDATE")
    return message


def check_limits(message, upload_limit):
    if not (message.content or message.embeds or message.attachments or message.components):
        raise ApiError(400, 50006, "Cannot send an empty message")
    require_length(message.attachments, "attachments", 10)
    if any(len(file.data) > upload_limit for file in message.attachments):
        raise ApiError(413, 40005, "Request entity too large")
    check_embeds(message.embeds)
    check_components(message.components)


def check_embeds(embeds):
    require_length(embeds, "embeds", 10)
    total = 0
    for embed in embeds:
        require_length(embed.get("fields"), "embed fields", 25)
        texts = list(embed_texts(embed))
        shows = any(text for _, text, _ in texts) or "image" in embed or "thumbnail" in embed
        require(shows, "an embed is empty")
        for name, text, limit in texts:
            require_length(text, f"embed {name}", limit)
            total += len(text or "")
    require(total <= 6000, f"embeds hold {total} characters, over 6000")


def check_components(rows):
    require_length(rows, "component rows", 5)
    ids = []
    for row in rows:
        require(row["type"] == ACTION_ROW, "only action rows are modelled here")
        require_length(row["components"], "a row of buttons", 5, 1)
        for item in row["components"]:
            if item["type"] == BUTTON:
                require_length(item.get("label"), "button label", 80, 0 if item.get("emoji") else 1)
            else:
                require(len(row["components"]) == 1, "a select menu needs a row of its own")
                check_select(item)
            if item.get("style") != LINK_STYLE:
                require_length(item.get("custom_id"), "custom_id", 100, 1)
                ids.append(item["custom_id"])
    require(len(ids) == len(set(ids)), "a custom_id is used twice")


def check_select(menu):
    require(menu["type"] in (STRING_SELECT, CHANNEL_SELECT), "that component is not modelled here")
    require_length(menu.get("placeholder"), "placeholder", 150)
    least, most = menu.get("min_values", 1), menu.get("max_values", 1)
    require(0 <= least <= most and 1 <= most <= 25, f"a menu takes {least} to {most} values")
    chosen = menu.get("default_values") or []
    if menu["type"] == STRING_SELECT:
        options = menu["options"]
        require_length(options, "the menu's options", 25, most)
        require(len({each["value"] for each in options}) == len(options), "a value is used twice")
        for option in options:
            require_length(option["label"], "option label", 100, 1)
            require_length(option["value"], "option value", 100, 1)
            require_length(option.get("description"), "option description", 100)
        chosen = [option for option in options if option.get("default")]
    require_length(chosen, "the menu's default values", most)


def dead_links(message):
    commands = message.channel.discord.app.commands.values()
    for path, command_id in COMMAND_LINK.findall(INERT.sub(" ", message.content)):
        node = {"options": [command for command in commands if command["id"] == command_id]}
        for word in path.split():
            node = next((o for o in node.get("options") or () if o["name"] == word), {})
        if not node or any(o["type"] in (SUBCOMMAND, GROUP) for o in node.get("options") or ()):
            yield f"links to /{path}, which cannot be run"


def disturbances(message, body):
    """What Discord would accept, and the bot must still never send."""
    allowed = message.allowed_mentions
    if allowed is None:
        if body.get("content") or body.get("message_reference"):
            yield "could ping, as allowed_mentions is missing"
    elif any(allowed.get(kind) for kind in ("parse", "users", "roles", "replied_user")):
        yield f"could ping, as allowed_mentions is {allowed}"
    yield from dead_links(message)
    if message.flags & SUPPRESS_EMBEDS:
        if message.embeds:
            yield "its own embeds are hidden by the suppress flag"
    elif LINK.search(INERT.sub(" ", message.content)):
        yield "could unfurl a link"
