"""A Twitter/X archive's tweets.js, or the older tweets.csv."""

from collections.abc import Iterator

from bot.cleaning.markup import without_entities
from bot.readers.batches import Batch, Record, Records, text_batches
from bot.readers.columns import plain_name
from bot.readers.text_file import TextFile


def unwrapped(record: Record) -> Record:
    """Most archives put each tweet in an object of its own."""
    if isinstance(tweet := record.get("tweet"), dict):
        return {plain_name(key): value for key, value in tweet.items()}
    return record


def batches(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for tweet in map(unwrapped, records()):
            text = tweet.get("fulltext") or tweet.get("text")
            text = text if isinstance(text, str) else ""
            original_id = str(tweet.get("retweetedstatusid")).strip()
            if text.startswith("RT @") or original_id[:1].isdigit():
                file.skipped["retweets"] += 1
            else:
                yield without_entities(text)

    return text_batches(texts(), file.skipped)
