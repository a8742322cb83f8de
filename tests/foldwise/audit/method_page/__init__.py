"""The formulas of book/method.md, in its order and its symbols, with no help from `foldwise`.

fits          what the formulas start from
influence     each figure, and its influence values
variances     over rows, groups and places, and over time
ends          the ends before any allowance
allowances    what moves or opens an end, and the interval that results
gain          the interval for the gain, or for one model's lead over another
ranking       the winner's correction, and the intervals of a ranking

Only `spying` calls the package, to learn what it fitted.
"""
