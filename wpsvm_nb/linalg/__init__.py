"""Block operators in memory and on Dask, weighted Gram matrices, and decompositions."""
