"""Single neurons. Each algorithm has one module, with its update rule at the top."""
