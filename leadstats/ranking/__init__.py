"""The rankings: one linear system, one solver, and engines that supply its product."""
