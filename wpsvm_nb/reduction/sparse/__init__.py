"""Select columns by a concave penalty, and estimate directions on them."""
