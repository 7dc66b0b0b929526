"""Feature maps: scaling, whitening and kernels."""
