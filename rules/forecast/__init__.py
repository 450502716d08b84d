"""Odds and simulation: the engine, run on other dice."""
