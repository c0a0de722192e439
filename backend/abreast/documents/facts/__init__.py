"""Printed values with everything that names them, found from the page's structure alone."""
