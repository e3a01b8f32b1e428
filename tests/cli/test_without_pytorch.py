"""A plain install has neither PyTorch nor what the other extras bring."""

import json
import subprocess
import sys

from checkpoints import SOURCES, TARGETS

# Runs each command in turn, and prints its status, output and errors.
SCRIPT = """
import contextlib, io, json, sys
absent = "torch transformers spacy accelerate sacrebleu scipy tensorboard".split()
sys.modules.update(dict.fromkeys(absent))
from anaphor.cli import main
import anaphor.server.app, anaphor.evaluation.apt_original, anaphor.evaluation.contrastive
results = []
for arguments in json.loads(sys.argv[1]):
    out, err = io.TextIOWrapper(io.BytesIO(), write_through=True), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main(arguments)
        except SystemExit as stopped:
            results.append([stopped.code, out.buffer.getvalue().decode(), err.getvalue()])
print(json.dumps(results))
"""


def test_the_plain_commands_run_and_the_others_name_their_extra(toy, toy_model, tmp_path):
    (tmp_path / "en").write_text(SOURCES[0] + "\n")
    (tmp_path / "de").write_text(TARGETS[0] + "\n")
    commands = {
        f"download {toy_model} -o whole": (0, "ready"),
        "translate en --model whole": (0, TARGETS[0]),
        "score --source en --target de --model whole": (0, "0."),
        "tag en --model whole": (0, "["),
        "check en de --model en-de-small": (0, ""),
        "translate en --model whole --device cuda": (2, "pip install '.[gpu]'"),
        f"train {toy} -o run": (2, "pip install '.[train]'"),
        "evaluate --source en --reference de de": (2, "pip install '.[evaluate]'"),
    }
    arguments = json.dumps([command.split() for command in commands])
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for (status, shown), result in zip(commands.values(), json.loads(done.stdout), strict=True):
        assert result[0] == status and shown in result[1] + result[2], result
