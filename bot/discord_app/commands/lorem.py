"""`/lorem`, `/speak` and `/mimic`, and the buttons under their texts."""

from dataclasses import dataclass, replace
from typing import Literal

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.discord_app.commands.options import Suggestions
from bot.discord_app.context import Context
from bot.discord_app.permissions import right_to_post
from bot.discord_app.replies import again
from bot.discord_app.replies.again import Asked
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, escape, fit, quote, shorten, unescape
from bot.errors import LoremError, UnknownStartError
from bot.markov.analysis.explain import explain
from bot.markov.writing.formats import EXTENSIONS, Format, formatted
from bot.markov.writing.generate import TooLittleError
from bot.markov.writing.request import MAX_LENGTH, MAX_PARAGRAPHS, Request
from bot.services.responder import Answer, Material, Responder, Whose
from bot.services.speaking import request_for

EXPLANATION_LENGTH = 1700  # which leaves room for escapes
PREVIEW_LENGTH = 500  # of a text that is sent as a file
FENCE = "```"
CLOSE_MATCHES = 4  # with the random start, one row of buttons
PUBLIC_MINUTES = 60  # after a command, in which its buttons answer in public
TOO_OLD = "-# Only you see this, as the command is over an hour old. Run it again to post a text."
PRESSED_BY = "-# Asked for by"


@dataclass
class Lorem(Cog):
    context: Context
    responder: Responder
    suggestions: Suggestions

    def __post_init__(self) -> None:
        self.lorem.autocomplete("start")(self.suggestions.starts)
        self.lorem.autocomplete("corpus")(self.suggestions.corpora)

    @app_commands.command(description="Write some text, such as: /lorem the 30")
    @app_commands.describe(
        start="The first words, then a length: the 30, or 3 sentences, 2 paragraphs, 5 titles",
        words="How many words in all. With this, a number in start is text",
        paragraphs="How many paragraphs",
        order="How many words each next word depends on. auto reads best, 1 is the wildest",
        anywhere="Put the start anywhere in the text",
        corpus="Sound like one of my ready-made texts",
        seed="The same seed gives the same text",
        format="Get it ready to paste as Markdown, HTML or JSON",
    )
    @answers(private=False)
    async def lorem(
        self,
        interaction: Interaction,
        start: Range[str, 1, 1000],
        words: Range[int, 1, MAX_LENGTH] | None = None,
        paragraphs: Range[int, 1, MAX_PARAGRAPHS] | None = None,
        order: Literal["auto", "1", "2", "3", "4"] = "auto",
        anywhere: bool = False,
        corpus: str | None = None,
        seed: Range[int, 0] | None = None,
        format: Format = "text",
    ) -> Reply:
        request = request_for(start, words, paragraphs, order, anywhere)
        asked = Asked(request, self.suggestions.corpus_meant(corpus), format=format)
        return await self._command(interaction, asked, seed)

    @app_commands.command(description="Say something, anything")
    @answers(private=False)
    async def speak(self, interaction: Interaction) -> Reply:
        return await self._command(interaction, Asked(Request()))

    @app_commands.command(description="Write like a member who has allowed it, or like yourself")
    @app_commands.describe(member="Whose messages to use", start="The first words, then a length")
    @answers(private=False)
    async def mimic(
        self, interaction: Interaction, member: discord.User, start: Range[str, 1, 1000] = ""
    ) -> Reply:
        asked = Asked(request_for(start), member_id=member.id)
        return await self._command(interaction, asked)

    @answers(private=False)
    async def again(self, interaction: Interaction, data: str) -> Reply:
        asked, whole_start = again.read(data, self.responder.voices.corpora)
        conversation(interaction).private, footnote = _manner(interaction, asked)
        if whole_start:
            cut = asked.request.start
            start = await self.responder.run(
                self.context.where(interaction),
                _whose(interaction, asked),
                lambda material: again.restored_start(material.voice.model, cut, whole_start),
            )
            asked = asked._replace(request=replace(asked.request, start=start))
        return await self._write(interaction, asked, footnote=footnote)

    @answers(private=True)
    async def why(self, interaction: Interaction, data: str) -> str:
        asked, _ = again.read(data, self.responder.voices.corpora)
        text = _generated_part(interaction.message.content if interaction.message else "")

        def work(material: Material) -> str:
            models = [material.voice.model, *filter(None, [material.support])]
            found = explain(models, text, asked.request.order)
            return fit(
                found.render(limit=EXPLANATION_LENGTH, names=["what I learned", "everyday chat"])
            )

        where = self.context.where(interaction)
        return await self.responder.run(where, _whose(interaction, asked), work)

    async def _command(
        self, interaction: Interaction, asked: Asked, seed: int | None = None
    ) -> Reply:
        return await self._write(interaction, asked._replace(minute=_minute(interaction)), seed)

    async def _write(
        self, interaction: Interaction, asked: Asked, seed: int | None = None, footnote: str = ""
    ) -> Reply:
        where, whose = self.context.where(interaction), _whose(interaction, asked)
        try:
            answer = await self.responder.write(where, whose, asked.request, seed)
            return _shown(answer, asked, footnote)
        except UnknownStartError:
            if asked.member_id:
                raise LoremError(
                    "Their messages have none of those words. Try others, or leave the start out."
                ) from None
        except TooLittleError:
            if not asked.member_id:
                raise
            raise LoremError(
                "I have too few of their messages to write something new, and I don't quote "
                "people. Try again after some more chat."
            ) from None
        matches = await self.responder.close_to(where, whose, asked.request.start, CLOSE_MATCHES)
        return _offers(matches, asked, footnote)


def _whose(interaction: Interaction, asked: Asked) -> Whose:
    return Whose(asked.corpus, asked.member_id, interaction.user.id)


def _shown(answer: Answer, asked: Asked, footnote: str) -> Reply:
    asked = asked._replace(request=answer.request)
    above = below = ""
    if asked.member_id:
        above = f"**Generated** in the style of <@{asked.member_id}>, not a quote:"
    if answer.stands_in and answer.corpus:
        name = quote(answer.corpus)
        below = f"-# That was new to me, so this is from my ready-made text “{name}”."
    reply = _laid_out(answer, asked.format, above, _lines(below, footnote))
    buttons = [again.button("again", "Again", asked)]
    if asked.format == "text" or reply.files:
        made_by = Asked(Request(order=answer.request.order), answer.corpus, asked.member_id)
        buttons.append(again.button("why", "Why?", made_by))
    return replace(reply, buttons=buttons)


def _laid_out(answer: Answer, format: Format, above: str, below: str) -> Reply:
    """A text between two lines of our own: escaped, in a code block, or else as a file."""

    def framed(body: str) -> str:
        return _lines(above, body, below)

    ready, extension = formatted(answer.text, answer.request.unit, format), EXTENSIONS[format]
    if len(ready) <= MESSAGE_LENGTH and (format == "text" or FENCE not in ready):
        body = escape(ready) if format == "text" else f"{FENCE}{extension}\n{ready}\n{FENCE}"
        if len(whole := framed(body)) <= MESSAGE_LENGTH:
            return Reply(whole)
    preview = framed(escape(shorten(answer.text, PREVIEW_LENGTH)))
    return Reply(preview, files=[(f"lorem.{extension}", f"{ready}\n".encode())])


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _generated_part(content: str) -> str:
    """A message's text without our own lines, which are the only ones to begin with Markdown."""
    lines = (line for line in content.split("\n") if not line.startswith(("**", "-# ")))
    return unescape("\n".join(lines))


def _offers(matches: list[str], asked: Asked, footnote: str) -> Reply:
    buttons = []
    for position, start in enumerate([*matches, ""]):
        offered = asked._replace(request=replace(asked.request, start=start))
        buttons.append(again.button("again", start or "Random start", offered, position))
    cure = "Did you mean one of these?" if matches else "Try other words."
    text = f"I only use words that I have read, and I have not read that. {cure}"
    return Reply(_lines(text, footnote), private=True, buttons=buttons)


def _minute(interaction: Interaction) -> int:
    return int(interaction.created_at.timestamp() // 60)


def _manner(press: Interaction, asked: Asked) -> tuple[bool, str]:
    """Whether a press is answered privately, and with which line under the text.

    Anyone who sees a button can press it, and Discord does not tell us whether Integrations denies
    them the command. So a button posts only for a while, and shows moderators who pressed it.
    """
    if press.guild_id is None:
        return False, ""
    held = press.permissions
    if not (getattr(held, right_to_post(press.channel)) and held.use_application_commands):
        return True, ""
    if _minute(press) - asked.minute > PUBLIC_MINUTES:
        return True, TOO_OLD
    return False, "" if _gave_the_command(press) else f"{PRESSED_BY} {press.user.mention}"


def _gave_the_command(press: Interaction) -> bool:
    """The pressed message is theirs, and nobody else's press has led to it."""
    message = press.message
    if not (message and message.interaction_metadata):
        return False
    return message.interaction_metadata.user == press.user and PRESSED_BY not in message.content
