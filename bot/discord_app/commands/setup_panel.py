"""What `/setup` shows: its words, its menus and its buttons."""

from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ChannelType, SelectOption, ui

from bot.discord_app.permissions import (
    NAMES,
    VIEW,
    can_view,
    names_lacking,
    right_to_post,
    rights_to_read,
)
from bot.discord_app.replies.conversation import Reply
from bot.discord_app.replies.escaping import MESSAGE_LENGTH
from bot.errors import LoremError
from bot.services.learning.setup import CHIME_ONE_IN, Choices, Plan
from bot.wording import count

ROOM = MESSAGE_LENGTH - 200  # links to commands take the rest
MOST_NAMED = (40, 20, 10, 5, 2, 1)  # channels named in each list, tried until the text fits
MOST_PICKED = 25
BUTTON_ROW = 4
COME_BACK = "Run `/setup` again at any time to add channels, to stop, or to erase everything."
STOPPED = (
    "**Stopped.** I no longer learn or chime in anywhere in this server. What I learned stays. "
    "`/setup` can start again, or erase it."
)
ERASED = (
    "**Erased.** All that I learned in this server is gone, and I no longer learn here. "
    "`/setup` can start again."
)


class Press(NamedTuple):
    """What a control's id holds."""

    action: str
    choices: Choices
    checksum: int  # of the plan that was shown

    @classmethod
    def read(cls, data: str) -> Press:
        try:
            action, history, chiming, checksum = data.split(":")
            return cls(action, Choices(history == "1", chiming == "1"), int(checksum))
        except ValueError:
            raise LoremError("That button no longer works. Run /setup again.") from None


def _id(action: str, plan: Plan) -> str:
    return f"setup:{action}:{plan.choices.history:d}:{plan.choices.chiming:d}:{plan.checksum}"


def panel(guild: discord.Guild, plan: Plan, news: str, status: str) -> Reply:
    for most in MOST_NAMED:
        text = "\n\n".join(filter(None, [news, *_parts(guild, plan, status, most)]))
        if len(text) <= ROOM:
            break
    start = _button("Start", "start", plan, ButtonStyle.success)
    start.disabled = not plan.changes_anything
    history = ("Read past messages too", "Learn only from new messages")
    chiming = ("Chime in now and then", "Speak only when asked or mentioned")
    controls = [
        _channel_menu("Leave out channels or categories", "leave", plan),
        _channel_menu("Add channels or categories", "add", plan),
        _switch("Past messages", "history", plan, history, plan.choices.history),
        _switch("Chiming in", "chiming", plan, chiming, plan.choices.chiming),
    ]
    return Reply(text, buttons=[*controls, start, *_stop_buttons(plan)])


def lacking(guild: discord.Guild, plan: Plan, needs: list[str]) -> Reply:
    needs = needs + _permissions_lacking(guild, plan, 5)
    text = "\n- ".join(["Before I can learn from this server, I need:", *needs])
    return Reply(text, buttons=[_button("Check again", "show", plan), *_stop_buttons(plan)])


def question(action: str, plan: Plan) -> Reply:
    stop = "learning and chiming in everywhere in this server"
    verb, text = "Stop", f"**Stop {stop}?** What I have learned stays, and I still answer."
    if action == "erase":
        verb = "Erase"
        text = (
            "**Erase everything I have learned in this server?** That is "
            f"{count(plan.words, 'word')}, from messages and from files, in every channel. "
            f"It can't be undone, and I will stop {stop}. Nothing is deleted from Discord."
        )
    yes = _button(verb, f"{action}!", plan, ButtonStyle.danger)
    return Reply(text, buttons=[yes, _button("Cancel", "show", plan)])


def _parts(guild: discord.Guild, plan: Plan, status: str, most: int) -> list[str]:
    if not status and (plan.learning or plan.words):
        state = f"learning in {count(len(plan.learning), 'channel')}"
        status = (
            f"**I am {state if plan.learning else 'not learning now'}.** "
            f"I hold {count(plan.words, 'word')} from this server."
        )
    if plan.changes_anything:
        steps = "\n- ".join(["When you press **Start**, I will:", *_steps(plan, most)])
    else:
        steps = "" if plan.set_up else "No channel is chosen yet. Add some with the menu below."
    notes = []
    if plan.private_to_start:
        notes.append(f"**Chosen, though not open to all:** {_named(plan.private_to_start, most)}.")
    if plan.left_out:
        notes.append(f"**Left out:** {_named(plan.left_out, most)}.")
    if plan.not_public:
        notes.append(
            f"**Not chosen:** {count(len(plan.not_public), 'channel')} that I or some members "
            "can't read, or marked age-restricted or spoiler. You can add them below."
        )
    if guild.forums or guild.voice_channels:
        notes.append("For a forum or a voice channel's chat, run `/learn on` there.")
    if needs := _permissions_lacking(guild, plan, most):
        notes.append("\n- ".join(["I can't work in some channels until I have:", *needs]))
    return [status or "**Set me up for this whole server**", steps, "\n".join(notes)]


def _steps(plan: Plan, most: int) -> list[str]:
    steps, (history, chiming) = [], plan.choices
    set_up = set(plan.set_up)
    new = [each for each in plan.to_start if each not in set_up]
    if new:
        steps += [
            f"Learn from {'new and past' if history else 'new'} messages in "
            f"**{count(len(new), 'more channel' if plan.set_up else 'channel')}**, public threads "
            f"included: {_named(new, most)}.",
            "Mix what people say there into new sentences, for `/lorem` and when someone mentions "
            "me. I use a channel's words only where all readers can see that channel.",
        ]
    if again := [each for each in plan.to_start if each in set_up]:
        steps.append(f"Read the past messages in {_named(again, most)}.")
    if plan.to_start:
        steps.append(
            "Post one short, silent notice in each channel, which says how to opt out, and one "
            "message that shows my progress."
        )
    if plan.to_revoice:
        steps.append(f"Replace the `/channel voice` setting of {_named(plan.to_revoice, most)}.")
    if chiming and (new or plan.changes_chiming):
        steps.append(f"Chime in unasked, after about 1 message in {CHIME_ONE_IN}.")
    elif plan.changes_chiming:
        steps.append("Stop chiming in.")
    if plan.to_stop:
        steps.append(
            f"Stop learning in {_named(plan.to_stop, most)}. What I learned there stays in use "
            "until you run `/sources clear` there."
        )
    return steps


def _permissions_lacking(guild: discord.Guild, plan: Plan, most: int) -> list[str]:
    """A channel that the bot cannot view is listed under that alone."""
    missing: dict[str, list[int]] = {}
    for channel in filter(None, map(guild.get_channel, plan.unusable)):
        held = channel.permissions_for(guild.me)
        names = names_lacking(held, [*rights_to_read(channel), right_to_post(channel)])
        for name in names if can_view(channel) else [NAMES[VIEW]]:
            missing.setdefault(name, []).append(channel.id)
    return [
        f"**{name}** in {_named(channel_ids, most)}. Allow me that in the channel's permissions, "
        "or leave it out."
        for name, channel_ids in missing.items()
    ]


def _named(channel_ids: list[int], most: int) -> str:
    """
    >>> _named([1, 2, 3], 2)
    '<#1>, <#2> and 1 more'
    """
    names = ", ".join(f"<#{each}>" for each in channel_ids[:most])
    return f"{names} and {len(channel_ids) - most:,} more" if len(channel_ids) > most else names


def _stop_buttons(plan: Plan) -> list[ui.Button[Any]]:
    is_active = bool(plan.learning or plan.set_up)
    stop = [_button("Stop learning", "stop", plan)] if is_active else []
    erase = [_button("Erase everything", "erase", plan, ButtonStyle.danger)] if plan.words else []
    return stop + erase


def _button(
    label: str, action: str, plan: Plan, style: ButtonStyle = ButtonStyle.secondary
) -> ui.Button[Any]:
    return ui.Button(label=label, custom_id=_id(action, plan), style=style, row=BUTTON_ROW)


def _channel_menu(placeholder: str, action: str, plan: Plan) -> ui.Item[Any]:
    """It is empty again after each use, so that any number of channels can be picked in turns."""
    return ui.ChannelSelect(
        custom_id=_id(action, plan),
        placeholder=placeholder,
        channel_types=[ChannelType.text, ChannelType.news, ChannelType.category],
        max_values=MOST_PICKED,
    )


def _switch(
    placeholder: str, action: str, plan: Plan, labels: tuple[str, str], is_on: bool
) -> ui.Item[Any]:
    options = [
        SelectOption(label=labels[0], value="on", default=is_on),
        SelectOption(label=labels[1], value="off", default=not is_on),
    ]
    return ui.Select(custom_id=_id(action, plan), placeholder=placeholder, options=options)
