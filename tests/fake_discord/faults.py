"""Requests that a test makes fail or wait. Patterns are globs over "METHOD /path"."""

import asyncio
from fnmatch import fnmatchcase


class Fault:
    def __init__(self, pattern, times, skip):
        self.pattern, self.times, self.skip = pattern, times, skip
        self.hits = 0

    def catches(self, line):
        if self.hits >= self.times or not fnmatchcase(line, self.pattern):
            return False
        if self.skip:
            self.skip -= 1
            return False
        self.hits += 1
        return True


class Failure(Fault):
    """An error in place of the real reply; the request has no effect."""

    def __init__(self, pattern, times, skip, status, retry_after, code, message):
        super().__init__(pattern, times, skip)
        self.status = status
        self.body = {"message": message, "code": code}
        if status == 429:
            self.body |= {"retry_after": retry_after, "global": False}


class Hold(Fault):
    """A reply that is already made, and is kept from the bot until the test releases it."""

    def __init__(self, pattern, skip, changes):
        super().__init__(pattern, 1, skip)
        self._changes = changes
        self.released = asyncio.Event()

    async def reached(self):
        await self._changes.until(lambda: self.hits, lambda: self.pattern)

    def release(self):
        self.released.set()
