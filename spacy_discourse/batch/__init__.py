"""Long runs over a corpus, which can be stopped and resumed.

One process reads the input (`source`) and writes the shards (`output`). It hands small batches of
documents to `workers`, who all run the same `job`. `run` ties these together.
"""
