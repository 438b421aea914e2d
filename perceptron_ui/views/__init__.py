"""From a state to the controls and the scene of a page, as plain data."""
