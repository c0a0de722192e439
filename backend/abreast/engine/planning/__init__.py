"""From a message to a plan.

`planner.py` is the way in. `scope/` finds the documents that are meant, `intents.py` the operation
and `subjects.py` what is to be read. `follow_ups.py`, `selections.py` and `queries/` each plan one
kind of message.
"""
