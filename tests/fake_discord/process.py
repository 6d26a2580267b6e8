"""The bot as a real process, pointed at the fake and at nothing else."""

import asyncio
import os
import secrets
import signal
import sys
from contextlib import suppress
from subprocess import DEVNULL

from .waiting import PATIENCE

LOREM = (sys.executable, "-m", "bot")


class Run(asyncio.SubprocessProtocol):
    """One process, and what it has printed so far."""

    def __init__(self, changes):
        self._changes = changes
        self._output = {1: bytearray(), 2: bytearray()}
        self.returncode = None
        self.finished = False  # it has exited, and so has every child that shared its output

    def __repr__(self):
        return f"<exit status {self.returncode}\n{self.stdout}\n{self.stderr}>"

    @property
    def stdout(self):
        return self._output[1].decode(errors="replace")

    @property
    def stderr(self):
        return self._output[2].decode(errors="replace")

    def connection_made(self, transport):
        self.transport, self.pid = transport, transport.get_pid()

    def pipe_data_received(self, fd, data):
        self._output[fd] += data
        self._changes.notify()

    def process_exited(self):
        self.returncode = self.transport.get_returncode()
        self._changes.notify()

    def connection_lost(self, error):
        self.finished = True
        self.transport.close()
        self._changes.notify()

    async def wait(self, timeout=PATIENCE):
        await self._changes.until(lambda: self.finished, lambda: f"the end of {self}", timeout)
        return self


class BotProcess:
    """Use with `async with`, which ends whatever is left running. In `env`, None unsets."""

    def __init__(self, discord, folder, command=(*LOREM, "run"), **env):
        self.discord, self.folder, self.command = discord, folder, command
        self.data_dir = folder / "data"
        self.env = {
            "LOREM_DATA_DIR": self.data_dir,
            "LOREM_DATABASE_KEY": secrets.token_hex(32),
            "LOREM_COMMANDS_PER_10_SECONDS": 1_000_000,
            "LOREM_MAX_MEMBER_DAY_WORDS": 1_000_000_000,
            **env,
        }
        self.allow_tracebacks = False
        self.runs = []  # of the bot, the latest last
        self._spawned = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for run in self._spawned:
            if not run.finished:
                with suppress(ProcessLookupError):
                    os.killpg(run.pid, signal.SIGKILL)
                await run.wait()

    @property
    def pid(self):
        return self.runs[-1].pid

    @property
    def running(self):
        return bool(self.runs) and self.runs[-1].returncode is None

    @property
    def stdout(self):
        return self.runs[-1].stdout

    @property
    def log(self):
        """Standard error of every run."""
        return "".join(run.stderr for run in self.runs)

    def environment(self, **changes):
        discord = self.discord
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LOREM_", "DISCORD_")) and not name.lower().endswith("_proxy")
        }
        loopback = {
            "LOREM_API_URL": discord.api_url,
            "LOREM_GATEWAY_URL": discord.gateway_url,
            "LOREM_CATALOG_URL": discord.url,
        }
        env = inherited | {"DISCORD_TOKEN": discord.app.token} | self.env | changes | loopback
        return {name: str(value) for name, value in env.items() if value is not None}

    async def spawn(self, *command, **env):
        """Start any command line in the bot's folder and environment."""
        _, run = await asyncio.get_running_loop().subprocess_exec(
            lambda: Run(self.discord.changes),
            *map(str, command),
            stdin=DEVNULL,
            cwd=self.folder,
            env=self.environment(**env),
            start_new_session=True,
        )
        self._spawned.append(run)
        return run

    async def cli(self, *arguments, **env):
        """Run another `lorem` command to its end."""
        return await (await self.spawn(*LOREM, *arguments, **env)).wait()

    async def launch(self, **env):
        """Start the bot without waiting for it. The settings stay for later starts."""
        assert not self.running, "the bot is already running"
        self.env |= env
        self.runs.append(await self.spawn(*self.command))
        return self.runs[-1]

    async def start(self, **env):
        run = await self.launch(**env)
        await self.discord.changes.until(
            lambda: "Ready" in run.stderr or run.finished, lambda: f"Ready from {run}"
        )
        assert not run.finished, f"the bot did not start: {run}"
        return self

    async def stop(self):
        """Send SIGTERM, and give the exit status."""
        os.kill(self.pid, signal.SIGTERM)
        return (await self.runs[-1].wait()).returncode

    async def kill(self):
        """Send SIGKILL to the bot alone: its workers are left to notice."""
        os.kill(self.pid, signal.SIGKILL)
        await self.discord.until(lambda: not self.running)

    async def restart(self, **env):
        if self.running:
            assert await self.stop() == 0, f"the bot did not stop cleanly: {self.runs[-1]}"
        return await self.start(**env)

    async def logged(self, text, timeout=PATIENCE):
        """Wait for a text in the log of the latest run."""
        run, changes = self.runs[-1], self.discord.changes
        await changes.until(lambda: text in run.stderr, lambda: f"{text!r} from {run}", timeout)

    def problems(self):
        """What its output should never hold."""
        output = "".join(run.stdout + run.stderr for run in self.runs)
        forbidden = {
            "a traceback": not self.allow_tracebacks and "Traceback (most recent call last)",
            "the token": self.discord.app.token,
            "the database key": self.env["LOREM_DATABASE_KEY"],
        }
        return [f"the bot printed {name}" for name, x in forbidden.items() if x and x in output]
