"""All that a run needs to go on, in one file that is replaced in one step.

Data order and dropout are seeded by the position in the data, so no random state is stored.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn

from anaphor.errors import AnaphorError, first_line
from anaphor.files import replacing
from anaphor.settings import parse
from anaphor.training.batches import Position
from anaphor.training.recipe import Recipe

FORMAT_VERSION = 5
CHECKPOINT = "checkpoint.safetensors"
# What may differ when a run resumes: where things lie, how long it goes on, how often it looks.
_FREE = {"data.folder", "data.recipe_folder", "data.train", "data.dev", "model.baseline"}
_FREE |= {"format_version", "pronouns.threshold"}
_FREE |= {"training.max_epochs", "training.max_steps", "training.max_tokens"}
_FREE |= {"training.validate_every", "training.save_every", "training.accumulate"}


@dataclass
class State:
    data: str  # a fingerprint of the corpora
    baseline: str  # and of the starting weights
    step: int = 0
    target_tokens: int = 0
    position: Position = field(default_factory=Position)
    validated_step: int = -1
    best_step: int = 0
    best_perplexity: float | None = None


def _trained(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: value for name, value in network.named_parameters() if value.requires_grad}


def save_checkpoint(
    path: Path, recipe: Recipe, state: State, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {}
    for name, parameter in _trained(network).items():
        for kind, value in {"weight": parameter, **optimizer.state.get(parameter, {})}.items():
            tensors[f"{kind}/{name}"] = value.detach().cpu().contiguous()
    record = {"format_version": FORMAT_VERSION, "recipe": asdict(recipe), "state": asdict(state)}
    with replacing(path) as temporary:
        save_file(tensors, temporary, {"anaphor": json.dumps(record)})


def load_checkpoint(
    path: Path, recipe: Recipe, fresh: State, network: nn.Module, optimizer: torch.optim.Optimizer
) -> State:
    """Restore the weights and the optimiser, if the checkpoint is of the same run as `fresh`."""
    try:
        with safe_open(path, "pt") as file:
            record = json.loads(file.metadata()["anaphor"])
            if record["format_version"] > FORMAT_VERSION:
                raise AnaphorError(
                    f"{path}: checkpoint format {record['format_version']} is newer than this "
                    "Anaphor; upgrade it"
                )
            state = parse(State, record["state"])
            old, new = _flatten(parse(Recipe, record["recipe"])), _flatten(recipe)
            changed = [key for key in new if key not in _FREE and old[key] != new[key]]
            origins = ("data", "baseline")
            changed += [f"the {key}" for key in origins if vars(state)[key] != vars(fresh)[key]]
            if changed:
                raise AnaphorError(
                    f"{path.parent}: holds a run that differs in {', '.join(changed)}; "
                    "train into another folder, or restore that setting"
                )
            for name, parameter in _trained(network).items():
                parameter.data.copy_(file.get_tensor(f"weight/{name}"))
                optimizer.state[parameter] = {
                    kind: file.get_tensor(f"{kind}/{name}").to(parameter.device, copy=True)
                    for kind in ("step", "exp_avg", "exp_avg_sq")
                }
            return state
    except (SafetensorError, OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise AnaphorError(f"{path}: damaged checkpoint: {first_line(error)}") from error


def _flatten(recipe: Recipe) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in asdict(recipe).items():
        inner = value if isinstance(value, dict) else {"": value}
        flat |= {f"{name}.{key}".rstrip("."): item for key, item in inner.items()}
    return flat
