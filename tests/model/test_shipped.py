"""What ships in the package."""

import json
import re

import pytest
from conftest import ROOT

from anaphor.model.catalogue import SHIPPED, shipped_names
from anaphor.settings import parse
from anaphor.training.recipe import Recipe, load_recipe

LIMITS = {"en-de-small": 12_000_000, "en-de-base": 30_000_000, "en-fr-base": 30_000_000}  # bytes


@pytest.mark.parametrize("name", shipped_names())
def test_it_is_small_credited_and_made_by_its_recipes(name):
    paths = sorted((ROOT / "recipes").glob(f"{name}*.toml"), key=lambda path: path.stem)
    folder, stages = SHIPPED / name, list(map(load_recipe, paths))
    assert [s.model.updates for s in stages] == ["", *(f"runs/{path.stem}" for path in paths[:-1])]
    recipe = stages[-1]
    assert sum(path.stat().st_size for path in folder.iterdir()) <= LIMITS[name]
    used = json.loads((folder / "anaphor.json").read_text())["model"]["training"]["recipe"]
    used["data"] |= {"folder": recipe.data.folder, "recipe_folder": recipe.data.recipe_folder}
    assert parse(Recipe, used) == recipe
    card = (folder / "README.md").read_text("utf-8")
    for corpus in (corpus for stage in stages for corpus in stage.data.train):
        name = re.sub("^(?:en-fr/)?(?:train/)?", "", corpus.name)
        assert f"`{re.split('[./]', name)[0]}`" in card
