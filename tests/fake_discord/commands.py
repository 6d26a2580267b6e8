"""Application commands: the shape that Discord accepts, and what its client lets a member send."""

import re

from . import permissions
from .errors import ApiError, Refused, require, require_length
from .files import File

SLASH, USER_MENU, MESSAGE_MENU, ENTRY_POINT = 1, 2, 3, 4
SUBCOMMAND, GROUP, STRING, INTEGER, BOOLEAN, USER, CHANNEL, ROLE = range(1, 9)
NUMBER, ATTACHMENT = 10, 11
PLAIN_TYPES = {STRING: (str,), INTEGER: (int,), BOOLEAN: (bool,), NUMBER: (int, float)}
IN_SERVER, IN_DM, IN_PRIVATE_CHAT = 0, 1, 2
BY_SERVER, BY_USER = 0, 1  # who installed the app


def check_commands(commands, app):
    had_entry_point = any(kind == ENTRY_POINT for kind, _ in app.commands)
    if had_entry_point and not any(command.get("type") == ENTRY_POINT for command in commands):
        problem = "You cannot remove this app's Entry Point command in a bulk update operation."
        raise ApiError(400, 50240, problem, violation=False)
    for kind, most in ((SLASH, 100), (USER_MENU, 15), (MESSAGE_MENU, 15), (ENTRY_POINT, 1)):
        names = [command["name"] for command in commands if command.get("type", SLASH) == kind]
        require_length(names, "the list of commands", most)
        require(len(names) == len(set(names)), "a command name is used twice")
    for command in commands:
        installs = command.get("integration_types") or app.integration_types
        require(set(installs) <= set(app.integration_types), "user installs are off in the portal")
        private = IN_PRIVATE_CHAT in (command.get("contexts") or ())
        if command.get("type") == ENTRY_POINT:
            require(command.get("handler") in (1, 2), "an Entry Point needs its handler")
            continue
        require(BY_USER in installs or not private, "private chats need a user install")
        if command.get("type", SLASH) == SLASH:
            size = check_node(command, (SUBCOMMAND, GROUP))
            require(size <= 8000, f"/{command['name']} holds {size} characters, over 8000")
        else:
            require_length(command["name"], "a menu entry's name", 32, 1)
            bare = not command.get("description") and not command.get("options")
            require(bare, "a menu entry takes no description or options")


def check_node(node, nestable):
    """Check a command or an option with all below it, and count their characters."""
    name, options, choices = node["name"], node.get("options") or [], node.get("choices") or []
    require(re.fullmatch(r"[-\w']{1,32}", name) and name == name.lower(), f"bad name {name!r}")
    require_length(node.get("description"), f"the description of {name}", 100, 1)
    require_length(options, f"the options of {name}", 25)
    require(len({option["name"] for option in options}) == len(options), f"{name} repeats a name")
    nested = [option["type"] for option in options if option["type"] in (SUBCOMMAND, GROUP)]
    require(len(nested) in (0, len(options)), f"{name} mixes subcommands and options")
    require(set(nested) <= set(nestable), f"{name} is nested too deeply")
    needed = [bool(option.get("required")) for option in options]
    require(needed == sorted(needed, reverse=True), f"{name} has a required option too late")
    require(not (choices and node.get("autocomplete")), f"{name} has choices and autocomplete")
    check_choices(choices, node.get("type"))
    below = sum(check_node(o, [SUBCOMMAND] if o["type"] == GROUP else []) for o in options)
    offered = sum(len(choice["name"]) + len(str(choice["value"])) for choice in choices)
    return len(name) + len(node["description"]) + below + offered


def check_choices(choices, option_type):
    require_length(choices, "choices", 25)
    for choice in choices:
        require_length(choice["name"].strip(), "a choice's name", 100, 1)
        require(type(choice["value"]) in PLAIN_TYPES[option_type], "a choice has the wrong type")
        require_length(str(choice["value"]), "a choice's value", 100)


def insist(condition, problem):
    if not condition:
        raise Refused(problem)


def context_of(channel):
    return IN_SERVER if channel.server else IN_DM if channel.visible else IN_PRIVATE_CHAT


def installs(user, channel):
    """The installs of the app that reach this user here, each with its owner's id."""
    server, found = channel.server, {}
    if server.has_commands if server else channel.visible:
        found[BY_SERVER] = server.id if server else 0
    if user.has_app:
        found[BY_USER] = user.id
    return found


def find(user, channel, name, kind):
    """The synced command, if this user is offered it here."""
    command = channel.discord.app.commands.get((kind, name))
    insist(command, f"the bot has synced no command {name!r}")
    contexts = command.get("contexts") or [IN_SERVER, IN_DM][: 1 + command["dm_permission"]]
    installed = installs(user, channel).keys() & command["integration_types"]
    insist(installed and context_of(channel) in contexts, f"{name} is not offered here")
    insist(channel.nsfw or not command.get("nsfw"), f"{name} is age-restricted")
    insist(not channel.archived, "commands cannot be used in an archived thread")
    insist(not channel.server or may_use(user, channel, command), f"{user} may not use {name}")
    return command


def may_use(user, channel, command):
    server, held = channel.server, channel.permissions(user)
    if held & permissions.bits("administrator"):
        return True
    overrides = server.command_overrides.get(command["name"], {})
    place = channel if channel in server.channels else channel.parent
    if not held & permissions.bits("use_application_commands") or overrides.get(place) is False:
        return False
    for level in ([user], server.members.get(user, ()), [server.everyone]):
        if verdicts := [overrides[target] for target in level if target in overrides]:
            return any(verdicts)
    needed = command.get("default_member_permissions")
    return needed is None or (int(needed) != 0 and held & int(needed) == int(needed))


def identity(command):
    return {key: command[key] for key in ("id", "name", "type")}


def slash_data(user, channel, path, values, focused=None):
    """The data of an interaction for `/path`, and the option that is being typed, if one is."""
    name, *subcommands = path.split()
    node = find(user, channel, name, SLASH)
    data = level = identity(node)
    for word in subcommands:
        node = next((o for o in node.get("options") or () if o["name"] == word), None)
        insist(node and node["type"] in (SUBCOMMAND, GROUP), f"/{path} does not exist")
        level["options"] = [{"name": word, "type": node["type"]}]
        level = level["options"][0]
    options = {option["name"]: option for option in node.get("options") or ()}
    for key, option in options.items():
        insist(option["type"] not in (SUBCOMMAND, GROUP), f"/{path} needs a subcommand")
        insist(focused or key in values or not option.get("required"), f"/{path} needs {key}")
    resolved, level["options"] = {}, []
    for key, value in values.items():
        insist(key in options, f"/{path} has no option {key}")
        entry = {"name": key, "type": options[key]["type"]}
        if key == focused:
            insist(options[key].get("autocomplete"), f"{key} has no autocomplete")
            entry |= {"value": str(value), "focused": True}
        elif entry["type"] in PLAIN_TYPES:
            entry["value"] = plain_value(options[key], value)
        else:
            entry["value"] = resolve(options[key], value, user, channel, resolved)
        level["options"].append(entry)
    return data | ({"resolved": resolved} if resolved else {}), options.get(focused)


def plain_value(option, value):
    name = option["name"]
    if choices := option.get("choices"):
        picked = [c["value"] for c in choices if str(value) in (c["name"], str(c["value"]))]
        insist(picked, f"{value!r} is not a choice of {name}")
        return picked[0]
    insist(type(value) in PLAIN_TYPES[option["type"]], f"{value!r} is the wrong type for {name}")
    if option["type"] == STRING:
        value = value.strip()
        fits = (option.get("min_length") or 1) <= len(value) <= option.get("max_length", 6000)
    else:
        fits = option.get("min_value", -(2**53)) <= value <= option.get("max_value", 2**53)
    insist(fits, f"{name} is out of range")
    return value


def resolve(option, value, user, channel, resolved):
    """Describe a picked file, user, channel or role in `resolved`, and give its id."""
    server = channel.server
    if option["type"] == ATTACHMENT:
        value = File.of(value)
        entries = {"attachments": channel.discord.downloads.publish(value) | {"ephemeral": True}}
    elif option["type"] == USER:
        entries = {"users": value.payload}
        if server and value in server.members:
            held = {"permissions": str(channel.permissions(value))}
            entries["members"] = server.member_payload(value, with_user=False) | held
    elif option["type"] == CHANNEL:
        insist(value.server is server, f"{value} is in another server")
        insist(value.allows(user, "view_channel"), f"{user} cannot see {value}")
        kinds = option.get("channel_types")
        insist(not kinds or value.type in kinds, f"{value} is the wrong kind of channel")
        entries = {"channels": value.partial_payload(user)}
    else:
        insist(option["type"] == ROLE, "mentionable options are not modelled here")
        entries = {"roles": value.payload()}
    for kind, payload in entries.items():
        resolved.setdefault(kind, {})[str(value.id)] = payload
    return str(value.id)
