import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_app.replies import again
from bot.errors import LoremError
from bot.markov.writing.request import Request
from tests.markov.making import learn

CORPORA = ["knight", "a: " + "long name " * 20]
requests = st.builds(
    Request,
    start=st.text("a :猫", max_size=40),
    words=st.sampled_from([None, 10_000]),
    paragraphs=st.sampled_from([None, 1, 1000]),
    order=st.sampled_from([None, 1, 4]),
    anywhere=st.booleans(),
)


def pressed(request, corpus=None):
    custom_id = again.button("Again", request, corpus, 5).custom_id
    assert len(custom_id) <= 100
    return again.read(custom_id.removeprefix("lorem:"), CORPORA)


@given(requests, st.sampled_from([None, *CORPORA]))
def test_a_button_holds_its_request(request_, corpus):
    assert pressed(request_, corpus) == (request_, corpus, "")


@pytest.mark.parametrize("ending", ["x rare end", "y common end", "x rare", "x"])
def test_a_cut_start_is_found_again_even_if_another_ending_is_commoner(ending):
    head = "w" * 60 + " " + "v" * 60
    model = learn([f"{head}x rare end", *[f"{head}y common end"] * 3, f"{head}x usual"] * 2)
    asked = pressed(Request(head + ending))
    assert again.restored_start(asked, [learn(["other words"]), model]) == head + ending


def test_a_button_says_so_when_its_start_or_corpus_is_gone():
    with pytest.raises(LoremError, match="no longer knows"):
        again.restored_start(pressed(Request("w" * 99 + " gone")), [learn(["w" * 99 + " left"])])
    with pytest.raises(LoremError, match="is gone"):
        pressed(Request(), "removed")
