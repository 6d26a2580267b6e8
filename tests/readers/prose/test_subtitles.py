import pytest

from tests.readers.helpers import passages_of

FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
EVENT = "0:00:01.00,0:00:02.00,Default,Ana,0,0,0,,"


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Where are</i>\nthe keys? [door slams]\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\n- ANA: In room\n12,\n\n"
        "3\n00:00:05,000 --> 00:00:06,000\n♪ ...I think. ♪\n",
        "WEBVTT\n\nNOTE a draft\n\nfirst\n00:01.000 --> 00:02.000 align:left\n"
        "<v Ben>Where are the keys?\n\n00:03.000 --> 00:04.000\n&gt;&gt; In room 12, I think.\n",
        "0:00:01.000,0:00:02.000\n>> ANA: Where are\nthe keys?\n\n0:00:02.000,0:00:03.000\n"
        "[Music]\n\n0:00:03.000,0:00:04.000\nIn room[br]12, I think.\n",
        f"\ufeff[Script Info]\n; A comment\n\n[Events]\nFormat: {FIELDS}\n"
        f"Comment: 0,{EVENT}check this\nDialogue: 0,{EVENT}{{\\p1}}m 0 0 l 100 0{{\\p0}}\n"
        + f"Dialogue: 1,{EVENT}{{\\pos(1,2)}}Where are\\Nthe {{a note}}keys?\n" * 2
        + f"Dialogue: Marked=0,{EVENT}In room\\h12, I think.\n\n[Fonts]\nM3=#4\n",
        "{1}{1}25.0\n{10}{50}{y:i}Where are|the keys?\n{60}{90}In room 12, I think.\n",
        '<tt xmlns="http://www.w3.org/ns/ttml"><head><metadata><title>Keys</title></metadata>'
        '</head><body><p begin="1s"><span>Where are</span><br/>the keys?</p>\n'
        '<p begin="3s">In room 12, I think.</p></body></tt>',
    ],
)
def test_subtitles_run_across_cues(text):
    assert passages_of(text) == ["Where are the keys? In room 12, I think."]


def srt(cues):
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for n, cue in enumerate(cues))


LINES = [f"now we add onion number {number} and" for number in range(4000)]


@pytest.mark.parametrize("count", [3, 4000])
@pytest.mark.parametrize("height", [2, 3])
def test_rolling_captions_are_learned_once(count, height):
    cues = ["\n".join(LINES[max(0, end - height) : end]) for end in range(1, count + 1)]
    assert passages_of(srt(cues)) == [" ".join(LINES[:count])]


def test_a_line_that_is_really_said_twice_stays():
    cues = ["Who is there?", "Open the door.", "Open the door.", "No.", "No.", "Why not?"]
    assert passages_of(srt(cues)) == [" ".join(cues)]


def test_a_no_break_space_does_not_hide_a_speaker():
    assert passages_of("0:00:01.000,0:00:02.000\n>>\xa0ANA:\xa0Hello.\n") == ["Hello."]


def test_captions_without_punctuation_run_across_cues():
    cues = ["so today we are going to", "look at how the soup is", "made and then we will eat"]
    assert passages_of(srt(cues)) == [" ".join(cues)]


def test_names_that_come_back_are_speakers():
    cues = ["Ana: Who is there?", "Ben: Open the door.", "Ana: No.", "Ben: Why not?"]
    assert passages_of(srt(cues)) == ["Who is there? Open the door. No. Why not?"]
