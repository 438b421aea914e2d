"""A visitor's uploaded tables: their state, actions and controls. It needs pandas."""
