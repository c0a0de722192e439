"""Reading one aspect from one document: facts, candidates, features, scores, a cell."""
