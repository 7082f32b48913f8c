"""Differences as sparse matrices, acting on the pixels of a mask in reading order."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import splu

from ..support.arrays import Array, Mask

WIDEST_BAND = 300


def difference_matrix(mask: Mask, down: int, right: int) -> sparse.csr_array:
    """The (N, N) matrix that subtracts each pixel from one neighbour. With no neighbour, its row is zero."""
    count = mask.sum()
    rows, columns = np.nonzero(mask)
    number = np.full((mask.shape[0] + 2, mask.shape[1] + 2), -1)  # with a border of -1
    number[rows + 1, columns + 1] = np.arange(count)
    neighbours = number[rows + 1 + down, columns + 1 + right]
    pixels = np.flatnonzero(neighbours >= 0)
    ones, shape = np.ones(len(pixels)), (count, count)
    theirs = sparse.csr_array((ones, (pixels, neighbours[pixels])), shape)
    return theirs - sparse.csr_array((ones, (pixels, pixels)), shape)


def slope_matrices(mask: Mask) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Matrices Dx and Dy (N, N) with ``Dx @ depth[mask] == gradient(depth)[0][mask]``, and so for y."""

    def central(down: int, right: int) -> sparse.csr_array:
        ahead, behind = difference_matrix(mask, down, right), difference_matrix(mask, -down, -right)
        sides = -ahead.diagonal() - behind.diagonal()
        return sparse.diags_array(1 / np.maximum(sides, 1)) @ (ahead - behind)

    return central(0, 1), central(-1, 0)


def laplacian(mask: Mask) -> sparse.csr_array:
    """The five-point Laplacian (N, N), with zero slope across the outline of the mask."""
    return sparse.csr_array(sum(difference_matrix(mask, *way) for way in ((0, 1), (0, -1), (1, 0), (-1, 0))))


def factorise(matrix: sparse.sparray) -> Callable[[Array], Array]:
    """Factorise a positive definite (N, N) matrix once, and return the function b -> x that solves it.

    Coupled pixels are at most two image rows apart in reading order, so for a small image the matrix is
    a narrow band, on which Cholesky's method is about twice as fast as a general sparse solver.
    """
    lower = sparse.tril(matrix, format="coo")
    width = np.max(lower.row - lower.col) + 1
    if width > WIDEST_BAND:
        return splu(sparse.csc_array(matrix), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
    band = np.zeros((width, matrix.shape[0]), order="F")
    band[lower.row - lower.col, lower.col] = lower.data
    factor = linalg.cholesky_banded(band, lower=True, overwrite_ab=True, check_finite=False)
    return lambda right_side: linalg.cho_solve_banded((factor, True), right_side, check_finite=False)
