"""The hosts, which render view models and dispatch actions. They know no algorithm or default."""
