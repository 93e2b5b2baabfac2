"""Frozen value types. Lengths are millimetres on the cloth, seen from straight above, from the centre spot."""
