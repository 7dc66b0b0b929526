"""Problems with a differentiable loss, and their solvers."""
