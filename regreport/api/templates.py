"""A copy of our templates, for a user to change."""

from pathlib import Path

from regreport.api import outputs
from regreport.errors import OutputError
from regreport.render import templating


def copy_templates(folder: Path) -> None:
    files = {
        folder / name: (templating.TEMPLATES / name).read_bytes() for name in templating.ours()
    }
    for path in filter(Path.exists, files):
        raise OutputError(f"{path} exists, and may hold your changes. Choose another folder.")
    with outputs.Batch() as batch:
        batch.stage_all(files)
