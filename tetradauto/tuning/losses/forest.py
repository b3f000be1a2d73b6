"""A random forest that grows only the branches that the rows to be predicted fall down.

It follows scikit-learn's defaults: bootstrapped rows, trees grown to purity, every feature for a number, and the
square root of their count for a category. Nothing is kept but the predictions.

OCT grows one for each variable, fold and boundary. On 1,000 rows of 4 features, scikit-learn's takes 8 times as long.
"""

import numpy as np

from tetradauto.evidence.jit import counted_entry, kernel

TREES = 100
"""scikit-learn's default."""


def forest_predictions(x: np.ndarray, y: np.ndarray, classes: int, new: np.ndarray, seed: int) -> np.ndarray:
    """`x` and `new` are [feature, row]. With `classes`, `y` holds codes and so does the result."""
    x, new = np.ascontiguousarray(x, float), np.ascontiguousarray(new, float)
    votes = np.zeros((new.shape[1], max(1, classes)))
    # Gini impurity is the variance of the class indicators, so one criterion serves both kinds.
    columns = y.astype(np.int64) if classes else np.zeros(len(y), np.int64)
    amounts = np.ones(len(y)) if classes else y - y.mean()
    tried = max(1, int(len(x) ** 0.5)) if classes else len(x)
    _grow(x, np.ascontiguousarray(x.argsort(axis=1, kind="stable")), columns, amounts, new, tried, seed, votes)
    return votes.argmax(axis=1).astype(float) if classes else votes[:, 0] / TREES + y.mean()


@kernel
def _best_cut(
    values: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    amounts: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    weight: float,
) -> tuple[float, float]:
    """The best split of rows sorted by one feature: its merit, or -1 if there is none, and its threshold.

    The merit is |sum on the left| ** 2 / its weight + the same on the right, as in CART (Breiman and others, 1984).
    """
    total, left = sums[0], sums[1]
    left_squares = right_squares = left_weight = 0.0
    for column in range(len(total)):
        left[column] = 0
        right_squares += total[column] ** 2
    merit, threshold = -1.0, 0.0
    for place in range(len(rows) - 1):
        row = rows[place]
        column, amount = columns[row], amounts[row] * weights[row]
        left_squares += amount * (2 * left[column] + amount)
        right_squares -= amount * (2 * (total[column] - left[column]) - amount)
        left[column] += amount
        left_weight += weights[row]
        here = left_squares / left_weight + right_squares / (weight - left_weight)
        if here > merit and values[rows[place + 1]] > values[row]:
            merit, threshold = here, (values[row] + values[rows[place + 1]]) / 2
    return merit, threshold


@kernel
def _partition(rows: np.ndarray, values: np.ndarray, threshold: float, spare: np.ndarray) -> int:
    """Moves the rows at or below the threshold to the front, keeping the order on both sides."""
    low = high = 0
    for row in rows:
        below = values[row] <= threshold
        rows[low] = spare[high] = row
        low += below
        high += not below
    for place in range(high):
        rows[low + place] = spare[place]
    return low


@counted_entry
def _grow(
    x: np.ndarray,
    by_value: np.ndarray,
    columns: np.ndarray,
    amounts: np.ndarray,
    new: np.ndarray,
    tried: int,
    seed: int,
    votes: np.ndarray,
) -> None:
    """Adds each tree's prediction to votes[new row, class] (Breiman, 2001). by_value[feature] sorts the rows by it."""
    np.random.seed(seed)
    features, size = x.shape
    weights, sums = np.zeros(size), np.zeros((2, votes.shape[1]))
    rows, asked, choice = np.zeros((features, size), np.int64), np.arange(len(votes)), np.arange(features)
    spare = np.zeros(size + len(votes), np.int64)
    for _ in range(TREES):
        weights[:] = 0
        for _ in range(size):
            weights[int(np.random.random() * size)] += 1
        drawn = 0
        for feature in range(features):
            drawn = 0
            for row in by_value[feature]:
                rows[feature, drawn] = row
                drawn += weights[row] > 0
        stack = [(0, drawn, 0, len(votes))]
        while stack:
            begin, end, first, last = stack.pop()
            sums[0, :] = 0
            weight, pure, sample = 0.0, True, rows[0, begin]
            for row in rows[0, begin:end]:
                sums[0, columns[row]] += amounts[row] * weights[row]
                weight += weights[row]
                pure &= (columns[row] == columns[sample]) & (amounts[row] == amounts[sample])
            best, merit, threshold, useful = -1, -1.0, 0.0, 0
            for place in range(0 if pure else features):
                other = place + int(np.random.random() * (features - place))
                choice[place], choice[other] = choice[other], choice[place]
                feature = choice[place]
                here, cut = _best_cut(x[feature], rows[feature, begin:end], columns, amounts, weights, sums, weight)
                useful += here > -1
                if here > merit:
                    best, merit, threshold = feature, here, cut
                if useful == tried:
                    break
            if best < 0:
                for row in asked[first:last]:
                    for column in range(votes.shape[1]):
                        votes[row, column] += sums[0, column] / weight
                continue
            middle = begin
            for feature in range(features):
                middle = begin + _partition(rows[feature, begin:end], x[best], threshold, spare)
            split = first + _partition(asked[first:last], new[best], threshold, spare)
            if split > first:
                stack.append((begin, middle, first, split))
            if last > split:
                stack.append((middle, end, split, last))


def warm_up() -> None:
    forest_predictions(np.eye(2), np.zeros(2), 0, np.eye(2), 0)
