import pytest

from bot.cleaning.clean import clean_message
from bot.cleaning.screening import screened
from tests.markov.text.secret_samples import DISGUISED, ORDINARY, SECRETS

LINKS = ["https://example.com", "ｗｗｗ.example.com", "discord.gg/abc", "joe@example.com"]


@pytest.mark.parametrize("hidden", [*SECRETS, *DISGUISED, *LINKS, "HE)CK", "𝐡𝐞𝐜𝐤"])
def test_what_must_not_be_sent(hidden):
    assert screened(f"it is {hidden}\n\nok", frozenset(["heck"])) == "it is …\n\nok"


@pytest.mark.parametrize("text", [*ORDINARY, "a badge\n\n 今日は天気です。 "])
def test_the_rest_is_untouched(text):
    assert screened(text, frozenset(["bad"])) == text
    assert clean_message(text) == text.strip()


def test_text_without_spaces_loses_only_what_is_hidden():
    assert (
        screened("今日はば)か、電話090-1234-5678です。", frozenset(["ばか"]))
        == "今日は…、電話…です。"
    )


def test_leaving_out_spells_nothing_new():
    assert screened("a bad b", frozenset(["bad", "…"])) == "a  b"
    assert screened("so a猫b", frozenset(["猫", "ab"])) == "so "


@pytest.mark.parametrize(
    "secret", [secret for secret in SECRETS if secret[:3] not in ("sk-", "AKI")]
)
def test_a_plainly_written_secret_is_not_even_stored(secret):
    cleaned = clean_message(f"it is {secret} ok")
    assert cleaned.startswith("it is") and cleaned.endswith("ok") and len(cleaned) < 16
