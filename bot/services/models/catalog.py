"""Downloading a book of the catalog."""

import hashlib
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import urlopen

from bot.errors import LoremError
from bot.settings import MB, Settings

LARGEST_BOOK = 16 * MB


def fetch(settings: Settings, name: str, url: str, sha256: str) -> bytes:
    if settings.catalog_url:
        url = settings.catalog_url.rstrip("/") + urlsplit(url).path
    cure = "Try again later, or use another corpus."
    try:
        with urlopen(url, timeout=30) as response:
            data: bytes = response.read(LARGEST_BOOK)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or type(error).__name__
        raise LoremError(f"The download of {name} failed ({cause}). {cure}") from error
    if not is_intact(data, sha256):
        raise LoremError(f"The download of {name} does not match its checksum. {cure}")
    return data


def is_intact(data: bytes, sha256: str) -> bool:
    return hashlib.sha256(data).hexdigest() == sha256
