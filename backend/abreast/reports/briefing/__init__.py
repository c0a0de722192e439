"""A report with no language model: computed tables, and findings in the documents’ own words."""
