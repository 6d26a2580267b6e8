from tests.readers.helpers import passages_of, reading_of, skipped_in

BOOK = r"""\id MIL The Mill, second edition
\ide UTF-8
\h Mill
\toc1 The Book of the Mill
\c 1
\s1 The fire
\r (Ferry 3:1-4)
\p
\v 1 The \w mill|strong="H1254"\w* burned down.\f + \fr 1:1 \ft Or, \fq smoked\f*
\v 2-3 Nobody saw it, \add and\add* the miller said,\x - \xo 1:2 \xt Ferry 2:2\x*
\q1 \wj “Build it \+w again|lemma="anew"\+w*.”\wj*
\c 2 \p \v 1 They did.
"""


def test_only_the_words_of_a_book_are_read():
    assert reading_of(BOOK, "mill.sfm").format == "USFM scripture"
    assert passages_of(BOOK) == [
        "The fire The mill burned down. Nobody saw it, and the miller said, "
        "“Build it again.” They did."
    ]
    assert skipped_in(BOOK) == {"notes": 2}
