"""The real models, watched or switched off."""

from abreast.errors import UnavailableError


class Watched:
    def __init__(self, model):
        self.model = model
        self.inputs = []

    def embed(self, texts):
        self.inputs += texts
        return self.model.embed(texts)

    def infer(self, pairs):
        self.inputs += pairs
        return self.model.infer(pairs)


class Broken:
    def embed(self, _):
        raise UnavailableError("The model failed.", "model_failed")

    infer = embed
