"""The plain records that the store reads and that every layer above it may look at."""

from typing import Literal, NamedTuple

FOREVER = 2**63 - 1
type Kind = Literal["file", "messages", "index"]


class Address(NamedTuple):
    """Which model a place in Discord uses."""

    channel_id: int
    server_id: int | None = None
    parent_id: int | None = None  # of a private thread

    @property
    def home_id(self) -> int:
        """The channel whose permissions apply: this one, or a private thread's parent."""
        return self.parent_id or self.channel_id


class Channel(NamedTuple):
    """A row of `channels`. The migrations say what each column means."""

    id: int
    server_id: int | None = None
    parent_id: int | None = None
    stamp: int = 0
    revision: int = 0
    last_erasure: int = 0
    last_file: int = 0
    learning_since: int | None = None
    synced_until: int = 0
    days: int | None = None
    readable: bool = True
    paused_by: str | None = None
    paused_words: int = 0
    distinct_words: int = 0
    unmeasured_words: int = 0
    voice_corpus: str | None = None
    voice_channel_id: int | None = None
    voice_server: bool = False
    chatter_chance: float = 0
    chatter_cooldown: int = 10
    chatter_mentions: bool = True
    # From other tables, so that a request needs one query.
    has_files: bool = False
    has_messages: bool = False
    blocklist_stamp: int = 0
    server_removed_at: float | None = None

    @property
    def address(self) -> Address:
        return Address(self.id, self.server_id, self.parent_id)

    @property
    def learning(self) -> bool:
        return self.learning_since is not None


class Source(NamedTuple):
    id: int
    kind: Kind
    name: str
    digest: str
    words: int
    has_blocks: bool


class Member(NamedTuple):
    ignored_until: int = 0  # nothing that they wrote up to this id is learned
    allows_mimic: bool = False

    @property
    def opted_out(self) -> bool:
        return self.ignored_until == FOREVER


class Holding(NamedTuple):
    """What one channel holds of one member."""

    server_id: int | None
    channel_id: int
    messages: int
    words: int


class HistoryJob(NamedTuple):
    channel_id: int
    started: int
    most: int | None
    seen: int
    learned: int
    place_id: int  # the channel or thread being read
    before: int  # how far back it has been read
    report_place_id: int
    report_message_id: int | None
