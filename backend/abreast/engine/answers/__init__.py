"""From a plan to its answer: the table of operations, their functions, and the writer."""
