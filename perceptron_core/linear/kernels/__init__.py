"""Fast implementations of the update rules. They change no result beyond rounding."""
