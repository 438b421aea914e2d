"""The application state, its URL, and the actions that change it. Everything here is pure."""
