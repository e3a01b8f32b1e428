"""Recipes and their settings."""

import re
import tomllib
from dataclasses import asdict

import pytest
from conftest import ROOT

from anaphor import AnaphorError
from anaphor.training.recipe import Data, Recipe, load_recipe


@pytest.mark.parametrize("path", sorted((ROOT / "recipes").glob("*.toml")), ids=lambda p: p.name)
def test_the_recipes_load_and_take_a_data_folder(path):
    assert load_recipe(path, ["data.folder=/some where"]).data.folder == "/some where"


def test_the_template_shows_every_key_with_its_default():
    path = ROOT / "recipes" / "template.toml"
    recipe, text = load_recipe(path), path.read_text()
    assert recipe == Recipe(Data(recipe.data.train, recipe.data.dev))
    written = tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", text))
    for name, section in asdict(recipe).items():
        assert not isinstance(section, dict) or section.keys() == written[name].keys()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_recipe_saved_on_windows(toy, tmp_path, encoding):
    text = f"# Größe\n{toy.read_text()}".replace("\n", "\r\n")
    (tmp_path / "r.toml").write_bytes(text.encode(encoding))
    assert load_recipe(tmp_path / "r.toml") == load_recipe(toy)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("trainig.dropout=0", "unknown key trainig (did you mean training?)"),
        ("training.dropout=1.5", "training.dropout must be between 0.0 and 0.99"),
        ("training.dropout=nan", "training.dropout must be between"),
        ("training.max_steps=many", "training.max_steps must be a whole number, not 'many'"),
        ("training.max_steps=0", "set one of training.max_epochs"),
        ("model.rank=4", "model.rank needs a model.baseline"),
        ("model.heads=5", "a multiple of model.heads"),
        ("data.train.7.sample=1", "unknown key data.train.7.sample"),
        ("data.train.0.path=a.tsv", "needs either source and target, or path"),
        ("format_version=99", "recipe format 99 is newer"),
        ("seed", "expected key=value"),
    ],
)
def test_a_bad_setting_is_named(toy, setting, message):
    with pytest.raises(AnaphorError, match=re.escape(message)):
        load_recipe(toy, [setting])


def test_a_folder_that_looks_like_a_number_stays_a_name(toy):
    for name in ("2017", "2024-05-01", "true"):
        assert load_recipe(toy, [f"data.folder={name}"]).data.folder == name
