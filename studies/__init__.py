"""The long coverage studies, whose results the chapters show beside their live ones.

A study is a module here with `CASES`, a dict of names and `Case`s. `make studies` runs them
all and rewrites `results/`; `make studies STUDIES=bates` runs one, and `make refresh` those
that are stale. `_claims` is a study too, of what each chapter says in words.
"""
