"""Depth maps as triangle meshes and mesh files."""

import os
from pathlib import Path

import numpy as np

from .arrays import Array, Mask

FORMATS = ("glb", "obj", "ply", "stl")
MM_PER_PIXEL = 1.25  # the frame's eyes are 50.6 pixels apart, and an adult's about 63 mm
BASE_THICKNESS = 3.0  # mm


def grid_triangles(surface: Mask) -> Array:
    """Triangles (T, 3) facing the viewer, as indices into the pixels of an (H, W) mask in reading order."""
    number = np.where(surface, surface.cumsum().reshape(surface.shape) - 1, -1)
    corners = np.stack([number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]], axis=-1)
    return corners[(corners >= 0).all(axis=-1)][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def triangulate(depth: Array) -> tuple[Array, Array]:
    """Vertices (V, 3), centred with y up, and triangles (T, 3) that face the viewer."""
    surface = np.isfinite(depth)
    used, triangles = np.unique(grid_triangles(surface), return_inverse=True)
    row, column = np.nonzero(surface)
    vertices = np.column_stack([column, -row, depth[surface]])[used]
    return vertices - (vertices.min(axis=0) + vertices.max(axis=0)) / 2, triangles.reshape(-1, 3)


def _solid(vertices: Array, triangles: Array) -> tuple[Array, Array]:
    """Close a surface with a wall and a flat back at z = 0."""
    count = len(vertices)
    front = vertices + [0, 0, BASE_THICKNESS - vertices[:, 2].min()]
    edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    start, end = edges[~np.isin(edges @ [count, 1], edges @ [1, count])].T  # walked one way only
    walls = np.column_stack([end, start, start + count, end, start + count, end + count]).reshape(-1, 3)
    return np.vstack([front, front * [1, 1, 0]]), np.vstack([triangles, triangles[:, ::-1] + count, walls])


def mesh_file(depth: Array, file_type: str) -> bytes:
    """A life-size mesh file, y up and facing +z: GLB in metres, the others in millimetres."""
    import trimesh  # slow to import

    if file_type not in FORMATS:
        raise ValueError(f"cannot write {file_type!r} files; use one of .{', .'.join(FORMATS)}")
    vertices, triangles = triangulate(depth)
    vertices = vertices * MM_PER_PIXEL / (1000 if file_type == "glb" else 1)
    mesh = trimesh.Trimesh(*(_solid(vertices, triangles) if file_type == "stl" else (vertices, triangles)))
    if file_type == "glb":  # glTF's default material is bare metal, which most viewers show nearly black
        clay = trimesh.visual.material.PBRMaterial(
            baseColorFactor=[200, 190, 180, 255], metallicFactor=0, roughnessFactor=0.9, doubleSided=True
        )
        mesh.visual = trimesh.visual.TextureVisuals(material=clay)
        return trimesh.exchange.gltf.export_glb(trimesh.Scene(mesh), include_normals=True)
    data = mesh.export(file_type=file_type)
    return data.encode() if isinstance(data, str) else data  # type: ignore[return-value]


def save_mesh(depth: Array, path: str | os.PathLike[str]) -> None:
    """Write a depth map (H, W) to a file whose extension names the format."""
    path = Path(path).expanduser()
    path.write_bytes(mesh_file(depth, path.suffix.lower().removeprefix(".")))
