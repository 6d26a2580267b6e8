"""What every HTTP request goes through: faults, the token, the schema and the record."""

import asyncio
import json
import time
import traceback
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from .errors import ApiError
from .files import File

PREFIX = "/api/v10"
# discord.py takes a 429 without Via for a ban, and sends one request at a time without the rest.
HEADERS = {
    "Via": "1.1 google",
    "X-RateLimit-Limit": "50",
    "X-RateLimit-Remaining": "49",
    "X-RateLimit-Reset-After": "0.001",
}


@dataclass(slots=True)
class Call:
    """One request by the bot."""

    discord: Any = field(repr=False)
    line: str  # such as "GET /users/@me"
    query: dict
    body: Any = None
    files: Any = ()
    status: int | None = None
    at: float = field(default_factory=time.perf_counter)

    def violation(self, problem):
        self.discord.violations.append(f"{self.line}: {problem}")


class Routes(list):
    """Handlers by "METHOD /path", spelt as in the OpenAPI description."""

    def __call__(self, line):
        def register(handler):
            self.append((*line.split(), handler))
            return handler

        return register


def respond(body, status=200):
    if body is None:
        return web.Response(status=204, headers=HEADERS)
    data = json.dumps(body).encode()
    # As bytes, since discord.py does not parse a reply whose type names a charset.
    return web.Response(body=data, status=status, content_type="application/json", headers=HEADERS)


def endpoint(discord, route, handler):
    """Serve a plain function of a Call and the parts of the path."""
    from_bot = "_token}" not in route

    async def serve(request, call):
        if from_bot and request.headers.get("Authorization") != f"Bot {discord.app.token}":
            raise ApiError(401, 0, "401: Unauthorized", violation=False)
        if request.body_exists:
            await read_body(request, call)
            if discord.openapi:
                from .schema import validate  # slow to import, and benchmarks do without

                validate(discord.openapi, request.method, route, call.body)
        return respond(handler(call, *request.match_info.values()))

    return observed(discord, serve)


async def read_body(request, call):
    if request.content_type != "multipart/form-data":
        call.body = json.loads(await request.read())
        return
    call.files = []
    async for part in await request.multipart():
        data = bytes(await part.read())
        if part.name == "payload_json":
            call.body = json.loads(data)
        else:
            call.files.append(File(part.filename, data))


async def unknown_route(request, call):
    raise ApiError(404, 0, "unknown route")


def observed(discord, serve):
    async def handle(request):
        line = f"{request.method} {request.path.removeprefix(PREFIX)}"
        call = Call(discord, line, dict(request.query))
        discord.calls.append(call)
        try:
            if discord.latency:
                await asyncio.sleep(discord.latency / 2)
                call.at = time.perf_counter()
            if failure := next((f for f in discord.failures if f.catches(line)), None):
                await request.read()
                response = respond(failure.body, failure.status)
            else:
                response = await serve(request, call)
                if any(loss.catches(line) for loss in discord.losses):
                    response = respond({"message": "Bad Gateway", "code": 0}, 502)
        except ApiError as error:
            if error.violation:
                call.violation(f"{error} ({error.code})")
            response = respond({"message": str(error), "code": error.code}, error.status)
        except ConnectionError:
            response = web.Response(status=499)  # the bot hung up, or was killed
        except Exception:
            call.violation(f"could not be understood\n{traceback.format_exc()}")
            response = respond({"message": "Bad Request", "code": 0}, 400)
        call.status = response.status
        hold = next((hold for hold in discord.holds if hold.catches(line)), None)
        discord.changes.notify()
        if hold:
            await hold.released.wait()
        if discord.latency:
            await asyncio.sleep(discord.latency / 2)
        return response

    return handle
