"""Multilayer networks. Backpropagation is in layers.py."""
