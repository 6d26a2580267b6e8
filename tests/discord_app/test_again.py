import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_app.replies import again
from bot.errors import LoremError
from bot.markov.writing.formats import FORMATS
from bot.markov.writing.request import Request
from tests.markov.making import learn

CORPORA = ["knight", "a: " + "long name " * 20]
requests = st.builds(
    Request,
    start=st.text("a :猫", max_size=32),
    words=st.sampled_from([None, 10_000]),
    paragraphs=st.sampled_from([None, 1, 1000]),
    order=st.sampled_from([None, 1, 4]),
    anywhere=st.booleans(),
)


def pressed(asked):
    custom_id = again.button("again", "Again", asked, 5).custom_id
    assert len(custom_id) <= 100
    return again.read(custom_id.removeprefix("again:"), CORPORA)


@given(
    requests,
    st.sampled_from([None, *CORPORA]),
    st.sampled_from([None, 2**62]),
    st.sampled_from(FORMATS),
)
def test_a_button_holds_its_request(request_, corpus, member_id, format):
    asked = again.Asked(request_, corpus, member_id, format, minute=30_000_000)
    assert pressed(asked) == (asked, "")


@pytest.mark.parametrize("ending", ["x rare end", "y common end", "x rare", "x"])
def test_a_cut_start_is_found_again_even_if_another_ending_is_commoner(ending):
    head = "w" * 60 + " " + "v" * 60
    model = learn([f"{head}x rare end", *[f"{head}y common end"] * 3, f"{head}x usual"] * 2)
    asked, whole = pressed(again.Asked(Request(head + ending)))
    assert again.restored_start(model, asked.request.start, whole) == head + ending


def test_a_button_says_so_when_its_corpus_is_gone():
    with pytest.raises(LoremError, match="is gone"):
        pressed(again.Asked(Request(), "removed"))


def test_a_button_without_a_time_counts_as_old():
    assert again.read("0:::0::w30:the", CORPORA) == (again.Asked(Request("the", 30), minute=0), "")
