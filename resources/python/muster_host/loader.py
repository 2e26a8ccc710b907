"""Finds the skills in a file."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
import types
from importlib.machinery import SourceFileLoader
from pathlib import Path

from hermes_agent.skills import Skill


def load_skills(path: Path) -> list[type[Skill]]:
    """The file may import its siblings as `helper`, `.helper` or `skills.helper`."""
    folder = path.parent
    # Last on the path, so that a skill named email.py does not hide the standard library's.
    sys.path.append(str(folder))
    is_free = folder.name.isidentifier() and importlib.util.find_spec(folder.name) is None
    package = types.ModuleType(folder.name if is_free else "muster_skills")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package

    name = package.__name__ if path.stem == "__init__" else f"{package.__name__}.{path.stem.replace('.', '_')}"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    if spec is None:
        raise ImportError(f"{path.name} is not a Python module.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)

    classes = [
        value
        for value in dict.fromkeys(value for value in vars(module).values() if inspect.isclass(value))
        if issubclass(value, Skill) and (value.__module__ + ".").startswith(name + ".")
    ]
    skills = [kind for kind in classes if hasattr(kind, "name") and not inspect.isabstract(kind)]
    for kind in classes:
        has_execute = kind.execute is not Skill.execute and not inspect.isabstract(kind)
        if kind in skills and not has_execute:
            raise TypeError(f"{kind.__name__} has no execute method.")
        if kind not in skills and has_execute and not kind.__subclasses__():
            raise TypeError(f"{kind.__name__} has no class attribute `name`.")
    return skills


def imported_files() -> list[str]:
    """The user's own files among those loaded so far."""
    installed = (str(Path(inspect.__file__).parent), str(Path(__file__).parent.parent))
    files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    return [
        file
        for file in files
        if isinstance(file, str) and not file.startswith(installed) and "-packages" not in file
    ]
