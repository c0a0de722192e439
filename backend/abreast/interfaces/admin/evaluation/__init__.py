"""Measuring the product on documents whose answers the user knows."""
