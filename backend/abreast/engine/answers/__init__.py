"""From a plan to its answer: the table of operations, a file for each, and the writer."""
