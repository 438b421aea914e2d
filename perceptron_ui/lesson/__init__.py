"""The guided lesson: one screen at a time, with a prediction before each answer."""
