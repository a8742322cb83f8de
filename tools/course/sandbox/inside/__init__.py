"""What runs in the sandbox, as `python -m inside`. It can import nothing else from `tools`.

The student's code shares this process and may alter any of it, so nothing here is a guard.
"""
