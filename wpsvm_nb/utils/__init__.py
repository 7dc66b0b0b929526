"""Configuration, compilation, parallelism, caching and formatting that every layer shares."""
