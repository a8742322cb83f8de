"""From a table and a deployment question to an estimate, its interval and a sentence.

Start at `audit.py`. CONTRIBUTING.md follows one call through these modules.
"""
