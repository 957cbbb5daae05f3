"""Plain twins of the word-of-mouth kernels. Ratings are {(user, item): (time, stars)}."""

from itertools import permutations
from statistics import mean, pstdev

import numpy as np


def earliest(rows):
    kept = {}
    for user, item, time, stars in rows:
        kept[user, item] = min(kept.get((user, item), (np.inf, 0)), (time, stars))
    return kept


def z_scores(ratings):
    scores = {}
    for (user, item), (_, stars) in ratings.items():
        own = [value[1] for key, value in ratings.items() if key[0] == user]
        scores[user, item] = (stars - mean(own)) / pstdev(own) if len(set(own)) > 1 else np.nan
    return scores


def sensitivity(ratings, user):
    later = raters = 0
    for (who, item), (time, _) in ratings.items():
        if who == user:
            times = [value[0] for key, value in ratings.items() if key[1] == item]
            later += sum(other > time for other in times)
            raters += len(times)
    return later / raters if raters else np.nan


def recommenders(links, told, user, item, time):
    """`told` is {(user, item): time}."""
    return [b for a, b in links if a == user and told.get((b, item), np.inf) < time]


def chance_of_recommendation(links, ratings, told):
    """For each rating, over every way to deal its item's times among the raters."""
    chances = {}
    for item in {key[1] for key in ratings}:
        keys = [key for key in ratings if key[1] == item]
        outcomes = []
        for times in permutations(ratings[key][0] for key in keys):
            dealt = dict(zip(keys, times, strict=True))
            moved = {
                key: time + (dealt[key] - ratings[key][0] if key in dealt else 0)
                for key, time in told.items()
            }
            outcomes.append([bool(recommenders(links, moved, *key, dealt[key])) for key in keys])
        chances.update(zip(keys, np.mean(outcomes, axis=0), strict=True))
    return chances


def ridge(own, other, z, fixed, mean, penalty, growth, count):
    """Half a sweep of alternating least squares. A row is factors and then a bias."""
    solved = np.zeros((count, len(penalty)))
    for one in range(count):
        them = fixed[other[own == one]].astype(float)
        design = np.column_stack([them[:, :-1], np.ones(len(them))])
        target = z[own == one] - mean - them[:, -1]
        prior = np.diag(penalty + len(them) * growth)
        solved[one] = np.linalg.solve(design.T @ design + prior, design.T @ target)
    return solved
