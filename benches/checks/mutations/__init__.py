"""Seeded changes to a project, made from its text alone so that they owe nothing to revgraph."""
