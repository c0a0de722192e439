"""Choosing and trying a language model, for the page and for `abreast doctor`."""
