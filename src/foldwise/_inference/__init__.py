"""Variances, intervals and tests on plain arrays: one method to a function, with its formula.

Nothing here fits a model or checks a caller's arguments.

================== ==========================================================================
`interval`         From an estimate and its variance to two ends: t, log-scale and Wilson
`blocks`           One score for each group, fold or period, of a mean or of any metric
`means`            The published variances of a mean score
`resampling`       The conservative z and nested cross-validation
`significance`     The tests of a difference between two learners
`audit_variances`  The audit's variances: over rows or groups, over time, and over folds
`learning_curve`   What fits to fewer rows say of a model's stability, and of its final fit
`selection`        The allowances for having chosen the best of several models
`rounding`         Telling variation from rounding error
================== ==========================================================================
"""
