"""Hit counts: f(x), f(x,y) and M, from count tables or search engines."""
