"""Losses and metrics. Each knows its direction, its range and the model output that it needs.

A loss scores one row, and is averaged. A metric scores many rows at once, as the AUC does.
"""
