"""The rulebook, a file for each chapter.

§ numbers are the system rules' and S numbers the scenario sheet's. The rulings are those of
docs/games/phobos.md. Units, cells, sites and cards are held in sets: `a | b` is those in either,
`a & b` those in both, and `a & ~b` those of `a` that are not in `b`.
"""
