"""Stored models as PyTorch networks, and back."""

from pathlib import Path

import torch

from anaphor.files import StrPath
from anaphor.model.config import Baseline
from anaphor.model.directions import ANY, Direction
from anaphor.model.stored import StoredModel, open_model, write_folder
from anaphor.network.adapter import merge_updates
from anaphor.network.bundle import Model, build_network


def load_model(name: StrPath, wanted: Direction = ANY) -> Model:
    return build_model(open_model(name, wanted))


def build_model(stored: StoredModel) -> Model:
    """In fp32 on the CPU."""
    weights = {name: torch.from_numpy(weight) for name, weight in stored.weights()}
    network = build_network(stored.config, weights)
    return Model(
        stored.config, network, stored.vocabulary, stored.shortlist, stored.hub, stored.tagger
    )


def save_model(model: Model, folder: Path, *, baseline: Baseline | None = None) -> None:
    """Write the whole model or, given its frozen `baseline`, only the trained weights."""
    if baseline is None:
        weights = merge_updates(dict(model.network.state_dict()))
    else:
        trained = (item for item in model.network.named_parameters() if item[1].requires_grad)
        weights = {name: value.half() for name, value in trained}
    arrays = {name: value.detach().cpu().numpy() for name, value in weights.items()}
    write_folder(folder, model.config, arrays, baseline or model.vocabulary, model.shortlist)
