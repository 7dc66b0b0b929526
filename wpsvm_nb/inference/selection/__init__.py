"""Tests of terms that stay valid when the same rows selected them."""
