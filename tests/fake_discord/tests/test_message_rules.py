import pytest


def button(id="a", label="Go"):
    return {"type": 2, "style": 1, "label": label, "custom_id": id}


def rows(*buttons):
    return {"components": [{"type": 1, "components": list(row)} for row in buttons]}


def field(value="v"):
    return {"name": "n", "value": value}


LIMITS = {
    "content": (2000, lambda n: {"content": "😀" * n}),
    "embeds has": (10, lambda n: {"embeds": [{"title": "t"}] * n}),
    "title": (256, lambda n: {"embeds": [{"title": "t" * n}]}),
    "description": (4096, lambda n: {"embeds": [{"description": "d" * n}]}),
    "footer": (2048, lambda n: {"embeds": [{"footer": {"text": "f" * n}}]}),
    "fields": (25, lambda n: {"embeds": [{"fields": [field()] * n}]}),
    "field value": (1024, lambda n: {"embeds": [{"fields": [field("v" * n)]}]}),
    "6000": (3000, lambda n: {"embeds": [{"description": "d" * n}] * 2}),
    "custom_id": (100, lambda n: rows([button("i" * n)])),
    "label": (80, lambda n: rows([button(label="l" * n)])),
    "row of buttons": (5, lambda n: rows([button(str(i)) for i in range(n)])),
    "rows": (5, lambda n: rows(*([button(str(i))] for i in range(n)))),
    "twice": (1, lambda n: rows([button()] * n)),
    "attachments": (10, lambda n: {"files": [b"x"] * n}),
}


@pytest.mark.parametrize("name", LIMITS)
async def test_each_limit_is_exact(puppet, channel, blamed, name):
    most, body = LIMITS[name]
    assert "id" in await puppet.post(channel, **body(most))
    assert await puppet.post(channel, **body(most + 1)) == 50035
    blamed(name)
    assert len(channel.posts) == 1


async def test_an_empty_message_is_refused(puppet, channel, blamed):
    assert await puppet.post(channel, content=" \n") == 50006
    blamed("empty")


async def test_upload_size(puppet, discord, channel, blamed):
    discord.upload_limit = 5
    await puppet.post(channel, files=[b"12345"])
    assert await puppet.post(channel, files=[b"123456"]) == 40005
    blamed("too large")
    assert [post.files for post in channel.posts] == [{"0.txt": b"12345"}]


@pytest.mark.parametrize(
    "allowed", [None, {"parse": ["users"]}, {"users": ["1"]}, {"parse": [], "replied_user": True}]
)
async def test_a_message_that_could_ping(puppet, channel, blamed, allowed):
    await puppet.post(channel, content="hi", allowed_mentions=allowed)
    blamed("could ping")


@pytest.mark.parametrize(
    "text",
    ["see https://a.example", "[a](http://a.example)", "discord.gg/abc", r"\`https://a.example\`"],
)
async def test_a_link_unfurls_unless_suppressed(puppet, channel, blamed, text):
    await puppet.post(channel, content=text, flags=4)
    await puppet.post(channel, content=text)
    blamed("unfurl")


@pytest.mark.parametrize("text", ["<https://a.example>", "`https://a.example`", r"https\://a.b"])
async def test_a_link_that_stays_shut(puppet, discord, channel, text):
    assert (await puppet.post(channel, content=text))["content"] == text
    assert discord.violations == []


async def test_suppressing_hides_the_bots_own_embeds(puppet, channel, blamed):
    await puppet.post(channel, embeds=[{"title": "t"}], flags=4)
    blamed("hidden")


@pytest.mark.parametrize(
    ("permission", "body", "code"),
    [
        ("view_channel", {"content": "x"}, 50001),
        ("send_messages", {"content": "x"}, 50013),
        ("attach_files", {"files": [b"x"]}, 50013),
        ("embed_links", {"embeds": [{"title": "t"}]}, 50013),
        ("read_message_history", {"content": "x", "message_reference": {"message_id": 1}}, 50013),
    ],
)
async def test_posting_needs_permission(puppet, discord, channel, blamed, permission, body, code):
    channel.overwrite(discord.me, **{permission: False})
    assert await puppet.post(channel, **body) == code
    blamed("Missing")


async def test_threads_have_their_own_permission_to_post(puppet, discord, channel, blamed):
    thread = channel.thread("t")
    channel.overwrite(discord.me, send_messages=False)
    assert "id" in await puppet.post(thread, content="x")
    channel.overwrite(discord.me, send_messages_in_threads=False)
    assert await puppet.post(thread, content="x") == 50013
    blamed("send_messages_in_threads")


async def test_an_unknown_route(puppet, blamed):
    assert await puppet.request("GET /nothing") == 404
    blamed("unknown route")


async def test_bodies_meet_the_schema(puppet, discord, channel, blamed, data):
    discord.openapi = data / "discord-api" / "openapi.json"
    assert "id" in await puppet.post(channel, files=[b"x"], attachments=[{"id": 0}])
    assert await puppet.post(channel, content="x", tts="loudly") == 50035
    blamed("$.tts")


def menu(count=2, **more):
    options = [{"label": "x", "value": str(number)} for number in range(count)]
    return {"type": 3, "custom_id": "menu", "options": options, **more}


BAD_MENUS = {
    "row of its own": [menu(), menu(custom_id="other")],
    "length 26": [menu(26)],
    "not 3 to 25": [menu(max_values=3)],
    "1 to 26 values": [menu(type=8, max_values=26)],
    "used twice": [menu(options=[{"label": "x", "value": "1"}] * 2)],
    "default values": [menu(type=8, default_values=[{"type": "channel", "id": "1"}] * 2)],
}


@pytest.mark.parametrize("problem", BAD_MENUS)
async def test_select_menus(puppet, channel, blamed, problem):
    rows = [{"type": 1, "components": BAD_MENUS[problem]}]
    assert await puppet.post(channel, components=rows) == 50035
    blamed(problem)


async def test_an_enforced_nonce_is_posted_once(puppet, channel):
    for nonce in "aab":
        assert (await puppet.post(channel, content="x", nonce=nonce, enforce_nonce=True))["nonce"]
    assert [post.nonce for post in channel.posts] == ["a", "b"]
