"""Work on a mesh of polygons that needs only its connections: loops, cuts, seams and subdivision."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from mooney_teach.support.arrays import Array, Mask

Faces = Sequence[Sequence[int]] | Array


def corners_of(faces: Faces) -> tuple[Array, Array, Array]:
    """For every corner of every face: its vertex, its face, and the number of the corner before it."""
    sizes = np.array([len(face) for face in faces])
    face = np.repeat(np.arange(len(sizes)), sizes)
    first = (sizes.cumsum() - sizes)[face]
    return np.concatenate(faces), face, first + (np.arange(len(face)) - first - 1) % sizes[face]


def averaging(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """The matrix whose each row is the mean of the columns that are paired with it."""
    links = sparse.csr_array((np.ones(rows.size), (rows.ravel(), columns.ravel())), shape)
    return sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links


def neighbours(faces: Faces, count: int) -> sparse.csr_array:
    """The matrix that gives each of `count` vertices the mean of its neighbours."""
    vertex, _, before = corners_of(faces)
    return averaging(np.r_[vertex, vertex[before]], np.r_[vertex[before], vertex], (count, count))


def triangles_of(faces: Faces) -> Array:
    """Each face as a fan of triangles (T, 3)."""
    return np.array([(face[0], face[k], face[k + 1]) for face in faces for k in range(1, len(face) - 1)])


def catmull_clark(faces: Faces, count: int) -> tuple[sparse.csr_array, Array]:
    """One round of smooth subdivision, as a matrix on the `count` vertices, and the new quads."""
    vertex, face, before = corners_of(faces)
    sides = np.sort(np.column_stack([vertex[before], vertex]), axis=1)
    edges, edge_before = np.unique(sides, axis=0, return_inverse=True)
    edge_after, edge_ids = edge_before[np.argsort(before)], np.indices(edges.shape)[0]
    centres = averaging(face, vertex, (len(faces), count))
    midpoints = averaging(edge_ids, edges, (len(edges), count))
    edge_points = (midpoints + averaging(edge_before, face, (len(edges), len(faces))) @ centres) / 2
    valence = np.maximum(np.bincount(edges.ravel(), minlength=count), 3)
    corners = sparse.diags_array(1 / valence) @ (
        averaging(vertex, face, (count, len(faces))) @ centres
        + 2 * averaging(edges, edge_ids, (count, len(edges))) @ midpoints
        + sparse.diags_array(valence - 3.0)
    )
    quads = np.column_stack([vertex, edge_after + count, face + count + len(edges), edge_before + count])
    return sparse.vstack([corners, edge_points, centres], format="csr"), quads


def edge_loop(quads: Array, first: int, second: int) -> Array:
    """The ring of vertices that starts along this edge, and goes straight on at every crossing."""
    ring, behind, here = [first], first, second
    while here != first:
        ring.append(here)
        around = quads[(quads == here).any(axis=1)]
        ahead = around[~(around == behind).any(axis=1)]
        behind, (here,) = here, set(ahead[0]) & set(ahead[1]) - {here}
    return np.array(ring)


def within(quads: Array, rings: Sequence[Array], vertex: int) -> Mask:
    """The vertices that can be reached from `vertex` without passing any of the rings, and the rings."""
    free = ~np.isin(np.arange(quads.max() + 1), np.concatenate(rings))
    keep = sparse.diags_array(free * 1.0)
    links = keep @ neighbours(quads, len(free)) @ keep
    piece = connected_components(links > 0, directed=False)[1]
    return (piece == piece[vertex]) | ~free


def grid_quads(numbers: Array, closed: bool = False) -> list[Array]:
    """The quads of a grid (rows, columns) of vertices. If it is `closed`, each row is a ring."""
    numbers = np.column_stack([numbers, numbers[:, 0]]) if closed else numbers
    quads = np.stack([numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]], axis=-1)
    return list(quads.reshape(-1, 4))


def seam(outer: Array, inner: Array, points: Array) -> list[tuple[int, int, int]]:
    """Triangles between two rings that run the same way, by the shorter diagonal at each step."""
    inner = np.roll(inner, -np.linalg.norm(points[inner] - points[outer[0]], axis=1).argmin())
    a, b, triangles = [*outer, outer[0]], [*inner, inner[0]], []
    while len(a) + len(b) > 2:
        along_a = np.linalg.norm(points[a[1]] - points[b[0]]) if len(a) > 1 else np.inf
        along_b = np.linalg.norm(points[a[0]] - points[b[1]]) if len(b) > 1 else np.inf
        moving = a if along_a < along_b else b
        triangles.append((a[0], b[0], moving[1]))
        moving.pop(0)
    return triangles


def following(faces: Faces, handles: Array, free: Mask) -> Array:
    """The (V, H) matrix by which the `free` vertices smoothly follow the `handles`. The rest stay still."""
    count = len(free)
    bending = sparse.eye_array(count) - neighbours(faces, count)
    energy = (bending.T @ bending + 0.02 * bending).tocsr()
    loose = np.setdiff1d(np.flatnonzero(free), handles)
    shares = np.zeros((count, len(handles)))
    shares[handles, np.arange(len(handles))] = 1
    shares[loose] = spsolve(energy[loose][:, loose].tocsc(), -energy[loose][:, handles].toarray())
    return shares


def same_vertices(quads: Array, others: Array) -> Array:
    """Pairs (2, P) of one vertex's numbers in two copies of a mesh, whose first quads are the same one."""

    def by_edge(faces: Array) -> dict[tuple[int, int], Array]:
        turns = np.vstack([np.roll(faces, -shift, axis=1) for shift in range(4)])
        return {(turn[0], turn[1]): turn for turn in turns}

    ours, theirs, pairs = by_edge(quads), by_edge(others), {}
    waiting = [(tuple(quads[0, :2]), tuple(others[0, :2]))]
    while waiting:
        edge, other_edge = waiting.pop()
        if edge in ours:
            quad, other = ours.pop(edge), theirs[other_edge]
            pairs |= dict(zip(quad, other))
            waiting += [((quad[k], quad[k - 1]), (other[k], other[k - 1])) for k in range(4)]
    return np.transpose(list(pairs.items()))
