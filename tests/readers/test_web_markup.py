import json

import pytest

from tests.readers.helpers import passages_of

POSTS = {
    "<p>one<br>two</p><p>th<em>ree</em></p>": "one two three",
    '<span class="h-card"><a href="https://a.example/@b">@<span>ben</span></a></span> hi': (
        "@someone hi"
    ),
    'see <a href="https://a.example/b"><span>https://</span><span>a.example/b</span></a>': "see",
    "good film<br /><br />bad ending": "good film bad ending",
    "run this<pre><code>x = 1</code></pre>": "run this",
    "&gt; soup &amp;amp; bread&amp;#x200B;": "soup & bread",
    "<!here> ask <@U04EF5GH6|ben> in <#C01AB2CD3|food> <https://a.example>": (
        "@here ask @someone in #channel"
    ),
    "<https://a.example/b|the menu> or <mailto:a@b.example|a@b.example>": "the menu or",
    '[QUOTE="ben, post: 1"]soup?[/QUOTE][b]y[/b]es, [url=https://a.example/b]here[/url]': (
        "soup? yes, here"
    ),
    "look[img]https://a.example/b.png[/img] [spoiler]he [i]dies[/i][/spoiler] [sic]": "look [sic]",
    "a[i] and a[b] are in [/tmp]": "a[i] and a[b] are in [/tmp]",
    "i <3 you, 1 < 2 > 0 <grin> R&D": "i <3 you, 1 < 2 > 0 <grin> R&D",
    "RT @ben: not mine": None,
    "[deleted]": None,
    "!play soup": None,
}


def as_csv(posts):
    return "text\n" + "".join('"' + post.replace('"', '""') + '"\n' for post in posts)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.json", json.dumps),
        ("a.csv", as_csv),
        ("a.txt", "\n".join),
    ],
)
def test_posts_lose_their_markup(name, write):
    assert passages_of(write(list(POSTS)), name) == list(filter(None, POSTS.values()))


def test_commands_between_full_sentences():
    lines = ["The ferry was late again this morning, and nobody said why."] * 5
    assert passages_of("\n".join([*lines, "!rank", *lines])) == lines * 2


def test_tweets_in_full_sentences_lose_their_handles():
    lines = ["The ferry was late again this morning, and nobody said why."] * 9
    content = "\n".join([*lines, "Thank you @harbourdesk for finding my hat on the pier today."])
    assert passages_of(content)[-1].startswith("Thank you @someone for")
