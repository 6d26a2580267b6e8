"""Short ways to get text out of a model."""

from functools import cache

import numpy as np

from benchmarks.texts import ROOT, model_of, passages
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request


@cache
def corpus(name):
    return model_of(corpus_text(name))


def corpus_text(name):
    return passages(ROOT / "corpora" / f"{name}.txt")


def say(model, seed=0, *options, support=None, **named):
    request = Request(*options, **named)
    return next(generate(model, request, np.random.default_rng(seed), support=support))
