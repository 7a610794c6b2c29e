"""Gathers the rows of features."""

import weakref
from collections import deque
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch_geometric.loader.utils import index_select

# Smaller blocks are recycled by the allocator itself.
LARGE_BYTES = 1 << 21
MOST_SPARES = 16


class Gatherer:
    """Most of a large gather's time goes in page faults, so it reuses the memory of rows that are no longer held."""

    def __init__(self) -> None:
        self.spares: deque[np.ndarray] = deque(maxlen=MOST_SPARES)

    def __call__(self, value: Any, ids: Tensor, dim: int) -> Any:
        if isinstance(value, np.ndarray) and dim == 0:
            # PyG's np.take would first copy all of a memmap that is not contiguous.
            return torch.from_numpy(np.asarray(value)[ids.numpy()])
        is_plain = type(value) is Tensor and value.is_cpu and value.layout == torch.strided and not value.requires_grad
        if is_plain and dim == 0 and (size := len(ids) * value.shape[1:].numel() * value.element_size()) >= LARGE_BYTES:
            rows = self._allocate(size).view(value.dtype).view(-1, *value.shape[1:])
            return torch.index_select(value, 0, ids, out=rows)
        return index_select(value, ids.to(value.device) if isinstance(value, Tensor) else ids, dim)

    def _allocate(self, size: int) -> Tensor:
        for _ in range(len(self.spares)):
            block = self.spares.popleft()
            if size <= len(block) <= 2 * size:
                break
            self.spares.append(block)
        else:
            # With room for the next batch to be larger. Pages that are never written cost nothing.
            block = np.empty(size + size // 2, np.uint8)
        # The tensor's storage holds this view, which so lives as long as any tensor or array on that storage.
        lent = block[:size]
        weakref.finalize(lent, self.spares.append, block)
        return torch.from_numpy(lent)
