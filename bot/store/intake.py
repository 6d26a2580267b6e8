"""The former names of what `channels` and `usage` now hold."""

from bot.store.channels import LearningState as Intake
from bot.store.channels import learning_states as of
from bot.store.usage import words_by_server as server_words

__all__ = ["Intake", "of", "server_words"]
