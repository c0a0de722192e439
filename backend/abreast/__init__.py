"""Abreast compares documents side by side, with every value cited on its page.

The HTTP routes, the command line and the settings are the public surface. The modules in this
package are internal.
"""
