"""Translations and number formatting."""
