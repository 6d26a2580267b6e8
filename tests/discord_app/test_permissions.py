"""The verdict from roles and overwrites, against trying every member who could exist."""

from itertools import combinations
from types import SimpleNamespace

import discord
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.discord_app.context import Context
from bot.discord_app.permissions import Visibility

GUILD, OWNER, BOT, BOT_ROLE, HERE, SOURCE, NAMED, STRANGER = range(1, 9)
ROLES = [11, 12, 13, 14]
VIEW = discord.Permissions(view_channel=True).value
HISTORY = discord.Permissions(read_message_history=True).value
ADMIN = discord.Permissions(administrator=True).value

rights = st.sampled_from([VIEW | HISTORY, 0, VIEW, HISTORY])
overwrite = st.tuples(rights, rights).map(lambda pair: (pair[0] & ~pair[1], pair[1]))
overwrites = st.dictionaries(st.sampled_from([GUILD, *ROLES, NAMED]), overwrite, max_size=4)
grants = st.fixed_dictionaries({GUILD: rights} | dict.fromkeys(ROLES, rights | st.just(ADMIN)))


def may_hear(guild, here, source):
    return Visibility(guild).may_hear(here, source)


def member(guild, id, roles):
    user = {"id": id, "username": "someone", "discriminator": "0", "avatar": None}
    data = {"user": user, "roles": list(roles), "flags": 0}
    return discord.Member(data=data, guild=guild, state=guild._state)


def guild_of(grants, here, source, nsfw=()):
    state = discord.Client(intents=discord.Intents(guilds=True))._connection
    state.user = SimpleNamespace(id=BOT)
    roles = [{"id": id, "name": "role", "permissions": value} for id, value in grants.items()]
    roles.append({"id": BOT_ROLE, "name": "bot", "permissions": ADMIN, "tags": {"bot_id": BOT}})
    channels = [
        {
            "id": id,
            "type": 0,
            "name": "channel",
            "position": 0,
            "nsfw": id in nsfw,
            "permission_overwrites": [
                {"id": target, "type": int(target == NAMED), "allow": allow, "deny": deny}
                # Discord lists the overwrite of @everyone first.
                for target, (allow, deny) in sorted(rules.items())
            ],
        }
        for id, rules in ((HERE, here), (SOURCE, source))
    ]
    data = {"id": GUILD, "owner_id": OWNER, "roles": roles, "channels": channels}
    guild = discord.Guild(data=data, state=state)
    guild._add_member(member(guild, BOT, [BOT_ROLE]))
    return guild


def everyone_here_reads_the_source(guild):
    here, source = guild.get_channel(HERE), guild.get_channel(SOURCE)
    members = [
        member(guild, id, roles)
        for id in (NAMED, STRANGER)
        for size in range(len(ROLES) + 1)
        for roles in combinations(ROLES, size)
    ]
    reader = discord.Permissions(VIEW | HISTORY)
    return all(
        source.permissions_for(each) >= reader
        for each in members
        if here.permissions_for(each).view_channel
    )


@settings(max_examples=600)
@given(grants, overwrites, overwrites, st.booleans())
@example(  # one role's allow beats another's deny
    dict.fromkeys([GUILD, *ROLES], HISTORY), {ROLES[0]: (VIEW, 0)}, {ROLES[1]: (0, VIEW)}, True
)
def test_the_verdict_is_that_of_brute_force(grants, here, changes, alike):
    # Two unrelated channels hardly ever pass, so half of them differ only a little.
    guild = guild_of(grants, here, (here if alike else {}) | changes)
    assert may_hear(guild, HERE, SOURCE) == everyone_here_reads_the_source(guild)


def test_age_restricted_text_goes_only_to_an_age_restricted_channel():
    def verdict(*nsfw):
        return may_hear(guild_of({GUILD: VIEW | HISTORY}, {}, {}, nsfw), HERE, SOURCE)

    assert [verdict(SOURCE), verdict(HERE), verdict(HERE, SOURCE)] == [False, True, True]


def test_in_doubt_the_answer_is_no():
    guild = guild_of({GUILD: VIEW | HISTORY}, {}, {})
    assert may_hear(guild, HERE, SOURCE)
    assert not may_hear(None, HERE, SOURCE)
    assert not may_hear(guild, HERE, 99)
    guild.unavailable = True
    assert not may_hear(guild, HERE, SOURCE)


@pytest.mark.parametrize(
    ("event", "subject", "read_again"),
    [
        ("guild_channel_pins_update", SOURCE, []),
        ("guild_emojis_update", GUILD, []),
        ("guild_channel_create", STRANGER, []),
        ("guild_channel_update", SOURCE, [SOURCE]),
        ("guild_channel_delete", SOURCE, [SOURCE]),
        ("guild_role_update", ROLES[0], [HERE, SOURCE]),
        ("member_update", BOT, [HERE, SOURCE]),
        ("guild_update", GUILD, [HERE, SOURCE]),
    ],
)
def test_an_event_costs_only_what_it_can_have_changed(monkeypatch, event, subject, read_again):
    guild = guild_of({GUILD: VIEW | HISTORY}, {}, {})
    context = Context(SimpleNamespace(get_guild=lambda _: guild), None, None, None)
    assert context.visibility(GUILD).may_hear(HERE, SOURCE)
    read = []
    spy = property(lambda channel: read.append(channel.id) or {})
    monkeypatch.setattr(discord.TextChannel, "overwrites", spy)
    changed = guild if subject == GUILD else SimpleNamespace(id=subject, guild=guild)
    context.see_event(event, changed)
    assert context.visibility(GUILD).may_hear(HERE, SOURCE)
    assert read == read_again
