"""The rulebook, a file a chapter.

A name in quotes, such as "Purchase", is a heading of the rulebook. An ability goes by its own name,
and the rulings are numbered as in docs/games/operators.md.
"""
