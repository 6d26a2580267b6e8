"""`order: auto`, which makes each sentence from parts of real ones that are built alike.

A tail is the real sentence, or the end of one, that gives a new sentence its length and build.
A head is the first few words of another, which take the place of as many words of the tail.
A draft is a head joined to a tail, before swaps have broken up the runs that it still copies.
"""
