"""The matching that pairs a Swiss round."""

from __future__ import annotations

from functools import lru_cache

import networkx

from rules.tournament.swiss import Edge


@lru_cache(maxsize=24)  # the same round is proposed again and again until it is sent
def cheapest_matching(edges: tuple[Edge, ...]) -> frozenset[tuple[int, int]]:
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    return frozenset(networkx.min_weight_matching(graph))
