"""The downloads of a run. In all of them, names from the user's data are escaped."""
