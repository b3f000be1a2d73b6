"""The wheel's build hook: puts Tetrad and the compiled bridge into tetradauto/jars."""

import runpy
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        java, jars = Path(self.root, "java"), Path(self.root, "tetradauto", "jars")
        toolchain = runpy.run_path(str(java / "toolchain.py"))
        tetrad = toolchain["fetch"]("tetrad")
        shutil.rmtree(jars, ignore_errors=True)
        jars.mkdir()
        copy_without_papers(tetrad, jars / f"tetrad-{toolchain['PINS']['tetrad']['version']}.jar")
        with tempfile.TemporaryDirectory() as classes, zipfile.ZipFile(jars / "bridge.jar", "w") as bridge:
            toolchain["compile_java"](java / "src", [tetrad], Path(classes))
            for file in sorted(Path(classes).rglob("*.class")):
                bridge.write(file, file.relative_to(classes).as_posix())


def copy_without_papers(source: Path, target: Path) -> None:
    """Half of the jar is documents, some by third parties. Tetrad reads its defaults from the one that stays."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for entry in old.infolist():
            if not entry.filename.startswith("docs/") or entry.filename == "docs/manual/index.html":
                new.writestr(entry, old.read(entry))
