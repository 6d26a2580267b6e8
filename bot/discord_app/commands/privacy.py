"""`/privacy`."""

import io

import discord
from discord import app_commands

from bot.discord_app.replies.confirming import confirm
from bot.discord_app.replies.conversation import Interaction, Reply, answers, conversation
from bot.discord_app.replies.escaping import quote
from bot.services import forgetting, privacy
from bot.store import members
from bot.wording import count

group = app_commands.Group(name="privacy", description="See and decide what is stored about you")

LISTED_CHANNELS = 15
LARGEST_UPLOAD = 20 * 2**20  # a request may carry 25 MiB in all, whatever a member's own limit


@group.command(description="See what is stored about you, and who runs this bot")
@answers(private=True)
async def show(interaction: Interaction) -> str:
    client, user_id = interaction.client, interaction.user.id
    await client.inbox.settled(interaction.guild_id or 0)
    member = await members.get(client.core.database.reader, user_id)
    held = await members.holdings(client.core.database.bulk, user_id)
    lines = ["I hold none of your messages."]
    if held:
        total = count(sum(each.messages for each in held), "message")
        lines = [f"I hold {total} of yours, each with its id and yours:"]
        lines += [f"- <#{each.channel_id}>: {each.messages:,}" for each in held[:LISTED_CHANNELS]]
        lines += [f"- and {count(len(held) - LISTED_CHANNELS, 'other channel')}"] * (
            len(held) > LISTED_CHANNELS
        )
    lines.append(
        "You have opted out, so I learn nothing from you. `/privacy resume` changes that."
        if member.opted_out
        else "I learn only where a manager has turned that on. `/privacy export` gives you a "
        "copy, and `/privacy forget` erases it all and opts you out."
    )
    lines.append(f"Others {'can' if member.allows_mimic else 'cannot'} `/mimic` you.")
    lines.append(f"This bot is run by {_operator(interaction)}.")
    return "\n".join(lines)


@group.command(description="Get a file of everything that is stored about you")
@answers(private=True)
async def export(interaction: Interaction) -> None:
    await interaction.client.inbox.settled(interaction.guild_id or 0)
    largest = min(interaction.filesize_limit, LARGEST_UPLOAD)
    first, *others = await privacy.export(interaction.client.core, interaction.user.id, largest)
    await conversation(interaction).say(
        Reply("Here is everything I hold about you.", files=[first])
    )
    for name, data in others:
        await interaction.followup.send(file=discord.File(io.BytesIO(data), name), ephemeral=True)


@group.command(description="Erase your messages in every server, and stop learning from you")
@answers(private=True)
async def forget(interaction: Interaction) -> str:
    question = "Erase everything I have learned from you, in every server? This can't be undone."
    await confirm(interaction, question, "Forget me")
    erased = await forgetting.forget(interaction.client.core, interaction.user.id)
    return (
        f"Done: {count(erased, 'message')} erased from my disk, and I won't learn from you again "
        "unless you run `/privacy resume`."
    )


@group.command(description="Let the bot learn from your new messages again")
@answers(private=True)
async def resume(interaction: Interaction) -> str:
    if not await forgetting.resume(interaction.client.core, interaction.user.id, interaction.id):
        return "You had not opted out, so nothing has changed."
    return "Welcome back. I will learn from what you write from now on; the past stays forgotten."


@group.command(description="Allow or refuse others to /mimic you")
@app_commands.describe(allow="Whether others may have me write in your style, in every server")
@answers(private=True)
async def mimic(interaction: Interaction, allow: bool) -> str:
    await privacy.allow_mimic(interaction.client.core, interaction.user.id, allow)
    if allow:
        return "Others can now `/mimic` you. The text is always labelled as generated."
    return "Nobody else can `/mimic` you."


def _operator(interaction: Interaction) -> str:
    application, contact = interaction.client.application, interaction.client.core.settings.contact
    name = (application.team or application.owner).name if application else "its operator"
    return f"**{quote(name)}**" + (f". For questions or problems: {contact}" if contact else "")
