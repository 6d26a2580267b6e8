import pytest

from bot.markov.text.bot_commands import is_bot_command

COMMANDS = (
    "!play x|!Rank|!8ball why|!погода|!!skip|m!play x|$wa|$w|.weather Oslo|?ban x|;;play|-skip"
)
SPEECH = (
    "...and|..so|$5 each|.NET is|?? what|!!!|! no|$HOME is|-Yes|+1|;p|./run it|.5 mm|hi!there|"
    "say !play|>implying|-_-|.tar.gz is|"
)


@pytest.mark.parametrize("message", COMMANDS.split("|"))
def test_commands(message):
    assert is_bot_command(message)


@pytest.mark.parametrize("message", SPEECH.split("|"))
def test_speech(message):
    assert not is_bot_command(message)
