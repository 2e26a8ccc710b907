"""Loads a file of Hermes-style skills and serves calls to them."""
