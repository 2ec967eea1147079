"""patgen, written for reading: the reference for the native engine's kernels."""

from collections import Counter


def dots(length):
    order, dot, last = [], length // 2, 2 * (length // 2)
    while True:
        dot, last = last - dot, 2 * length - last - 1
        order.append(dot)
        if dot == length:
            return order


def train(marked_words, weights, margins, levels):
    """The patterns as a set of (letters, gap, value)."""
    gaps = []
    for marked, weight in zip(marked_words, weights, strict=True):
        framed = "." + marked.replace("-", "") + "."
        breaks = {len(marked[:at].replace("-", "")) + 1 for at, c in enumerate(marked) if c == "-"}
        for gap in range(margins.left + 1, len(framed) - margins.right):
            gaps.append(
                {"word": framed, "at": gap, "wanted": gap in breaks, "weight": weight, "value": 0}
            )
    chosen = set()
    for value, level in enumerate(levels, 1):
        breaking = value % 2 == 1
        for length in range(level.pat_start, level.pat_finish + 1):
            for dot in dots(length):
                matches = [
                    (gap["word"][gap["at"] - dot :][:length], gap)
                    for gap in gaps
                    if 0 <= gap["at"] - dot <= len(gap["word"]) - length
                ]
                balance = Counter()
                for letters, gap in matches:
                    if (gap["value"] % 2 == 1) != breaking:
                        price = level.good_wt if gap["wanted"] == breaking else -level.bad_wt
                        balance[letters] += price * gap["weight"]
                for letters, gap in matches:
                    if balance[letters] >= level.thresh:
                        chosen.add((letters, dot, value))
                        gap["value"] = value
    return chosen
