"""People, and what they do in Discord's client."""

from datetime import timedelta
from functools import cached_property

from . import commands
from .channels import CATEGORY, FORUM, DirectMessages
from .commands import insist
from .files import File
from .messages import BUTTON, HAS_SNAPSHOT, REPLY, STRING_SELECT, Message
from .replies import AUTOCOMPLETE, COMMAND, COMPONENT, Reply
from .snowflakes import old_snowflake, snowflake


def message_of(shown):
    return shown.message if isinstance(shown, Reply) else shown


class User:
    overwrite_type = 1

    def __init__(self, discord, name, bot):
        self.discord, self.id, self.name = discord, old_snowflake(), name
        self.has_app = False
        self.mention = f"<@{self.id}>"
        self.payload = {
            "id": str(self.id),
            "username": name,
            "global_name": None,
            "discriminator": "0",
            "avatar": None,
            "bot": bot,
        }

    def __repr__(self):
        return self.name

    @cached_property
    def dm(self):
        """This user's direct messages with the bot."""
        return DirectMessages(self)

    def install_app(self):
        """Add the app to this user's own account."""
        insist(self.discord.app.user_install, "user installs are off in the portal")
        self.has_app = True

    def say(self, channel, text, *, reply_to=None, ping=True, ago=timedelta(), files=(), type=0):
        """Post a message. Another `type` makes it a system message."""
        message = Message(channel, self, text, snowflake(ago), REPLY if reply_to else type)
        message.reply_to, message.pings_reply = message_of(reply_to), bool(reply_to and ping)
        message.attachments = [File.of(file) for file in files]
        return self._post(message)

    def forward(self, message, channel):
        snapshot = message_of(message).freeze()
        return self._post(Message(channel, self, flags=HAS_SNAPSHOT, snapshot=snapshot))

    def _post(self, message):
        channel = message.channel
        insist(channel.type not in (CATEGORY, FORUM), f"{channel} holds no messages")
        insist(channel.allows(self, channel.sending), f"{self} may not post in {channel}")
        return channel.add(message)

    def begin(self, channel, command, /, **options):
        """Send a slash command such as "learn on", without waiting for the bot."""
        data, _ = commands.slash_data(self, channel, command, options)
        return Reply(self, channel, COMMAND, data)

    async def run(self, channel, command, /, **options):
        return await self.begin(channel, command, **options).answered()

    async def autocomplete(self, channel, command, /, **options):
        """The first option given is the one being typed."""
        data, focused = commands.slash_data(self, channel, command, options, next(iter(options)))
        return await Reply(self, channel, AUTOCOMPLETE, data, focused=focused).answered()

    async def menu(self, message, entry):
        """Pick an entry of a message's context menu."""
        message = message_of(message)
        command = commands.find(self, message.channel, entry, commands.MESSAGE_MENU)
        resolved = {"messages": {str(message.id): message.payload(True)}}
        data = commands.identity(command) | {"target_id": str(message.id), "resolved": resolved}
        return await Reply(self, message.channel, COMMAND, data).answered()

    def begin_click(self, message, label):
        message = message_of(message)
        button = message.buttons.get(label)
        insist(button, f"no button {label!r} among {list(message.buttons)}")
        insist("custom_id" in button and not button.get("disabled"), f"{label!r} does nothing")
        return self._use(message, BUTTON, button["custom_id"])

    async def click(self, message, label):
        await self._take_a_moment()
        return await self.begin_click(message, label).answered()

    async def press(self, message, custom_id):
        """Press a button that the message need not have, such as one of an older version."""
        return await self._use(message_of(message), BUTTON, custom_id).answered()

    async def select(self, message, placeholder, *picked):
        """Leave a menu with exactly these picked: channels, or the labels of its options."""
        await self._take_a_moment()
        message = message_of(message)
        menu = message.selects.get(placeholder)
        insist(menu, f"no menu {placeholder!r} among {list(message.selects)}")
        insist(not menu.get("disabled"), f"{placeholder!r} does nothing")
        fits = menu.get("min_values", 1) <= len(picked) <= menu.get("max_values", 1)
        insist(fits, f"{placeholder!r} does not take {len(picked)} values")
        resolved = {}
        if menu["type"] == STRING_SELECT:
            offered = {option["label"]: option["value"] for option in menu["options"]}
            insist(offered.keys() >= set(picked), f"{picked} is not among {list(offered)}")
            values = [offered[label] for label in picked]
        else:
            option = menu | {"type": commands.CHANNEL}
            values = [commands.resolve(option, c, self, message.channel, resolved) for c in picked]
        data = {"values": values} | ({"resolved": resolved} if resolved else {})
        return await self._use(message, menu["type"], menu["custom_id"], **data).answered()

    def _use(self, message, type, custom_id, **data):
        mine = not message.ephemeral or message.interaction.user is self
        insist(mine and not message.deleted, f"{self} cannot see that message")
        data |= {"component_type": type, "custom_id": custom_id}
        return Reply(self, message.channel, COMPONENT, data, clicked=message)

    async def _take_a_moment(self):
        # discord.py listens to a button only once it has read the reply to the request that posted
        # it. No person is quicker than that, but a test is: give the bot's loop a few turns.
        for _ in range(3):
            await self.discord.gateway.delivered()
