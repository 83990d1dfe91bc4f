"""Tests a model's premises on its game."""
