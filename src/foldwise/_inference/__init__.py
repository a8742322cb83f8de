"""Variances, intervals and tests on plain arrays: one method to a function, with its formula.

Nothing here fits a model or checks a caller's arguments.

================== ==========================================================================
`interval`         From an estimate and its variance to two ends: t, log-scale and Wilson
`blocks`           One score for each group, fold or period
`means`            The published variances of a mean score
`resampling`       The conservative z and nested cross-validation
`significance`     The tests of a difference between two learners
`influence`        Each block's part in the error of a figure, by formula or by resampling
`spread`           The audit's variance, as a sum over the sources in the next two files
`over_units`       Its variance over rows, groups or folds, allowing for shared training rows
`over_time`        Its variance for the period to come
`learning_curve`   What fits to fewer rows say of the fit to all of them
`tails`            What losses too rare for the sample may add to its mean
`selection`        The allowances for having chosen the best of several models
`rounding`         Telling variation from rounding error
================== ==========================================================================
"""
