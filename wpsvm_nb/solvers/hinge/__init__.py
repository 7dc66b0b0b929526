"""The weighted hinge problem and its solvers."""
