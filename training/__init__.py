"""The scripts that fit the weights of the product. docs/development.md says how to run each."""
