"""Who may do what in a channel, in the order that Discord works it out."""

BITS = {
    "administrator": 1 << 3,
    "manage_channels": 1 << 4,
    "manage_guild": 1 << 5,
    "view_channel": 1 << 10,
    "send_messages": 1 << 11,
    "manage_messages": 1 << 13,
    "embed_links": 1 << 14,
    "attach_files": 1 << 15,
    "read_message_history": 1 << 16,
    "mention_everyone": 1 << 17,
    "use_external_emojis": 1 << 18,
    "connect": 1 << 20,
    "manage_roles": 1 << 28,
    "use_application_commands": 1 << 31,
    "manage_threads": 1 << 34,
    "send_messages_in_threads": 1 << 38,
    "use_external_apps": 1 << 50,
}


def bits(*names):
    return sum(BITS[name] for name in names)


def split(**permissions):
    """The bits set to True and the bits set to False."""
    allowed = bits(*(name for name, value in permissions.items() if value is True))
    denied = bits(*(name for name, value in permissions.items() if value is False))
    return allowed, denied


ALL = (1 << 53) - 1
NEED_SENDING = bits("embed_links", "attach_files", "mention_everyone")
ORDINARY = bits(
    "view_channel",
    "send_messages",
    "embed_links",
    "attach_files",
    "read_message_history",
    "use_external_emojis",
    "connect",
    "use_application_commands",
    "send_messages_in_threads",
    "use_external_apps",
)
AS_A_GUEST = bits("embed_links", "attach_files", "mention_everyone", "use_external_emojis")


def compute(server, user, overwrites, sending):
    """`sending` names the permission to post here, which differs between channels and threads."""
    roles = server.members.get(user, ())
    value = server.everyone.permissions
    for role in roles:
        value |= role.permissions
    if user is server.owner or value & BITS["administrator"]:
        return ALL
    for level in ([server.everyone], roles, [user]):
        applying = [overwrites[target] for target in level if target in overwrites]
        for _, denied in applying:
            value &= ~denied
        for allowed, _ in applying:
            value |= allowed
    if not value & BITS["view_channel"]:
        return 0
    return value if value & BITS[sending] else value & ~NEED_SENDING
