"""Build hook that puts the lessons in the wheel, without checkpoints or anything else in `notebooks/`."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackLessons(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout uses `notebooks/` itself
            return
        for lesson in Path(self.root, "notebooks").glob("[0-9][0-9]_*.ipynb"):
            build_data["force_include"][str(lesson)] = f"mooney_teach/lessons/{lesson.name}"
