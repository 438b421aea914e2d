"""Saved runs: their file format, their table and their offline page. The browser stores them."""
