"""Conclusions drawn from traces: outcomes, suggestions, separability and sweeps."""
