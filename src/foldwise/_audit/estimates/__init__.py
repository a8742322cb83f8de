"""From held-out predictions to an audit's figures. The formulas themselves are in `_inference`.

============= ===============================================================================
`steps`       `estimate`, which lists the steps
`reading`     A loss or a metric on one run: its value and its influence values
`reader`      Which of the two a figure is, and which rows it may compare
`scores`      Those values, gathered over the design's independent units
`shapes`      The ends of an interval, on a scale that suits the figure's range
`allowances`  How much farther each end must reach, and why
`long_tail`   The allowance for errors that the sample lacks
`no_mistakes` That for a classifier that was never wrong
`findings`    What the allowances are worked out from
`difference`  The paired interval for the lead of one model over another
`gain`        That for the gain over the baseline, with its allowances
`figures`     The results
============= ===============================================================================
"""
