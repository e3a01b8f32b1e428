"""Install the spaCy pipelines that the tests and recipes use into this Python environment.

By default the English and German ones; or those named, such as fr_core_news_md. They are not on
PyPI. Where `spacy download` can't connect, conda-forge has the same files.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

PIPELINES = ("en_core_web_sm", "de_core_news_sm")
VERSION = "3.8.0"


def from_spacy(name: str) -> bool:
    command = [sys.executable, "-m", "spacy", "download", name]
    try:
        return subprocess.run(command, capture_output=True, timeout=120).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def from_conda_forge(name: str) -> bool:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return False
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder) / "prefix"
        options = ["--quiet", "--yes", "--no-deps", "--override-channels", "-c", "conda-forge"]
        command = [conda, "create", *options, "-p", str(prefix), f"spacy-model-{name}={VERSION}"]
        if subprocess.run(command).returncode:
            return False
        metadata = next(prefix.rglob(f"{name}-{VERSION}.dist-info"))
        for part in (metadata, metadata.with_name(name)):
            shutil.copytree(
                part, Path(sysconfig.get_path("purelib")) / part.name, dirs_exist_ok=True
            )
    return True


def main() -> None:
    for name in sys.argv[1:] or PIPELINES:
        if not (find_spec(name) or from_spacy(name) or from_conda_forge(name)):
            sys.exit(f"can't install {name}: `spacy download` failed, and so did conda-forge")


if __name__ == "__main__":
    main()
