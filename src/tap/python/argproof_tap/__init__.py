"""Runs inside an audited Python server, and reports what each tool's handler receives.

It imports no SDK itself: `install` patches each module as the server loads it.
"""
