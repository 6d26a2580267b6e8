"""Builds the commands, each with what it works with."""

from bot.discord_app.chatter import Chatter
from bot.discord_app.commands.about import About
from bot.discord_app.commands.analysis import Analysis
from bot.discord_app.commands.channel import ChannelSettings
from bot.discord_app.commands.lorem import Lorem
from bot.discord_app.commands.options import Suggestions
from bot.discord_app.commands.privacy import Privacy
from bot.discord_app.commands.sources import Sources
from bot.discord_app.commands.train import Train
from bot.discord_app.commands.tree import Tree
from bot.discord_app.context import Context
from bot.discord_app.replies.status import Status
from bot.discord_app.tasks import Tasks
from bot.services.core import Core
from bot.services.speaker import Speaker
from bot.services.training import Training
from bot.services.voices import Voices


def register(
    tree: Tree, core: Core, tasks: Tasks, context: Context, voices: Voices, may_learn: bool
) -> Chatter:
    speaker = Speaker(core, voices)
    chatter = Chatter(core, tasks, context, speaker, tree.throttle)
    status = Status(core, speaker, may_learn)
    suggestions = Suggestions(core, context, voices, speaker)
    lorem = Lorem(context, voices, speaker, suggestions)
    analysis = Analysis(core, context, speaker, suggestions)
    tree.add(lorem)
    tree.add(analysis, analysis.rate_menu)
    tree.add(About(core, context, status))
    tree.add(Privacy(core, context))
    tree.add(Train(core, context, Training(core), speaker, tasks))
    tree.add(Sources(core, context))
    tree.add(ChannelSettings(core, context, voices, status, chatter, suggestions))
    tree.buttons |= {"again": lorem.again, "why": lorem.why, "confirm": context.questions.pressed}
    return chatter
