"""The Explore page: comparisons and sweeps."""
