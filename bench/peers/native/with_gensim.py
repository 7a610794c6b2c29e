from tempfile import NamedTemporaryFile

import gensim
import numpy as np
from columns import compress
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload

VERSIONS: Versions = {"gensim": gensim.__version__}


def embed(task: Task, data: Input) -> AnyWorkload:
    """The walks are made off the clock. gensim gets them as a file, which it trains on without Python's iterators."""
    indptr, indices, _ = compress(next(data.edge_lists()), data.num_nodes())
    random, walks = np.random.default_rng(1), np.tile(data.root_pool("node"), (task["length"] + 1, 1))
    for here, onward in zip(walks, walks[1:], strict=False):
        onward[:] = indices[random.integers(indptr[here], indptr[here + 1])]
    corpus = NamedTemporaryFile()
    np.savetxt(corpus.name, walks.T, fmt="%d")

    skip_gram = {"sg": 1, "vector_size": task["dim"], "window": task["window"], "negative": task["negatives"]}
    every_visit_once = {"min_count": 1, "sample": 0, "epochs": 1}
    workers = task.get("threads", 1)
    return Workload(
        lambda _: gensim.models.Word2Vec(corpus_file=corpus.name, workers=workers, **skip_gram, **every_visit_once),
        lambda model: int(np.count_nonzero(model.wv.vectors)),
    )
