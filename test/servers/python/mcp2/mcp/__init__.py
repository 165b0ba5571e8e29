"""An imitation of the parts of `mcp` 2.0 that the tap meets, since conda-forge has no such version."""
