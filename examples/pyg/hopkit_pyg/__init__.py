"""PyG's loaders, with hopkit as their sampler."""

from .child import HopkitError
from .loaders import HGTLoader, LinkNeighborLoader, NeighborLoader

__all__ = ["HGTLoader", "HopkitError", "LinkNeighborLoader", "NeighborLoader"]
