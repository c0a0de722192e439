"""The query analyzer: is it a comparison, of which documents, on which aspects?"""
