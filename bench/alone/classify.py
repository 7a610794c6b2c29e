"""Scores hopkit's vectors and gensim's on one folder that quality.ts wrote: python classify.py FOLDER."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

NUM_SPLITS = 10


def micro_f1(vectors: Any, truth: Any) -> float:
    """DeepWalk's protocol: train on half of the nodes, and predict as many classes for each other one as it has."""
    scores = []
    for seed in range(NUM_SPLITS):
        known, unknown, given, wanted = train_test_split(vectors, truth, train_size=0.5, random_state=seed)
        chances = OneVsRestClassifier(LogisticRegression(max_iter=1000)).fit(known, given).predict_proba(unknown)
        ranks = (-chances).argsort(axis=1).argsort(axis=1)
        scores.append(f1_score(wanted, ranks < wanted.sum(axis=1, keepdims=True), average="micro"))
    return 100 * float(np.mean(scores))


folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text())
classes = MultiLabelBinarizer().fit_transform(task["classes"])
ours = [np.fromfile(folder / name, np.float32).reshape(len(classes), -1) for name in ("vectors.f32", "pooled.f32")]
# With sample=0, gensim trains on every visit, as hopkit does.
theirs = Word2Vec(
    corpus_file=str(folder / "walks.txt"),
    vector_size=128,
    window=10,
    sg=1,
    negative=5,
    min_count=0,
    sample=0,
    epochs=1,
    workers=1,
    seed=task["seed"],
).wv[task["words"]]
print(json.dumps([micro_f1(vectors, classes) for vectors in (*ours, theirs)]))
