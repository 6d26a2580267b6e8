"""Rewrites the rating's table of how common each term is in English.

It counts the public-domain sample books, but not those on which the rating is measured.
"""

from collections import Counter, defaultdict

from benchmarks import texts
from benchmarks.rating import BOOKS
from bot.markov.analysis.rating import USUAL_ENGLISH
from bot.markov.analysis.terms import split_terms

LEAST_PER_MILLION = 5


def main():
    books = [path for path in texts.english_books() if path.stem not in BOOKS]
    # A mean of square roots, so that one book's names and hobbies count for little.
    roots = defaultdict(float)
    for book in books:
        counts = Counter(split_terms("\n".join(" ".join(texts.passages(book)).split())))
        del counts["\n"]
        total = counts.total()
        for term, times in counts.items():
            roots[term] += (times / total) ** 0.5 / len(books)
    rates = Counter({term: round(root**2 * 1e6) for term, root in sorted(roots.items())})
    rows = [f"{term}\t{rate}\n" for term, rate in rates.most_common() if rate >= LEAST_PER_MILLION]
    USUAL_ENGLISH.write_text("".join(rows), "utf-8")
    print(f"{len(rows):,} terms from {len(books)} books")
