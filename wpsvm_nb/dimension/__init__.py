"""The rules that choose `n_components`."""
