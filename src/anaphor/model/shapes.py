"""The name and shape of every weight of a model, as a model folder stores them."""

from anaphor.model.config import Architecture, ModelConfig

Shapes = dict[str, tuple[int, ...]]


def weight_shapes(config: ModelConfig) -> Shapes:
    shape, added = config.architecture, len(config.added)
    width, is_t5 = shape.width, shape.family == "t5"
    shapes: Shapes = {
        "embedding.weight": (shape.vocabulary_size, width),
        "embedding.added": (added, width),
    }
    if not shape.tied:
        shapes["embedding.output"] = (shape.vocabulary_size, width)
        shapes["embedding.added_output"] = (added, width)
    if not is_t5:
        shapes["embedding.bias"] = (shape.vocabulary_size,)
    for stack, count in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        if is_t5:
            shapes[f"{stack}.positions.weight"] = (shape.position_buckets, shape.heads)
            shapes[f"{stack}.norm.weight"] = (width,)
        for layer in (f"{stack}.layers.{i}" for i in range(count)):
            shapes |= _attention(f"{layer}.attention", shape, qkv=3)
            if stack == "decoder":
                shapes |= _attention(f"{layer}.cross", shape, q=1, kv=2)
            shapes |= _feed_forward(f"{layer}.feed_forward", shape, shape.feed_forward)
    if mentions := config.mentions:
        shapes |= _attention("mention.attention", shape, q=1, kv=2)
        shapes |= _feed_forward("mention.feed_forward", shape, mentions.feed_forward)
        layers: Shapes = {
            "up": (mentions.classifier_width, width),
            "down": (1, mentions.classifier_width),
        }
        for side in ("source", "target"):
            shapes |= _layers(f"mention.{side}_classifier", layers, biased=True)
    return shapes


def _attention(name: str, shape: Architecture, **stacked: int) -> Shapes:
    inner = shape.heads * shape.head_width
    layers: Shapes = {part: (count * inner, shape.width) for part, count in stacked.items()}
    layers |= {"out": (shape.width, inner), "norm": (shape.width,)}
    return _layers(name, layers, biased=shape.family != "t5")


def _feed_forward(name: str, shape: Architecture, hidden: int) -> Shapes:
    layers: Shapes = {
        "up": (hidden * (2 if shape.gated else 1), shape.width),
        "down": (shape.width, hidden),
        "norm": (shape.width,),
    }
    return _layers(name, layers, biased=shape.family != "t5")


def _layers(name: str, layers: Shapes, *, biased: bool) -> Shapes:
    shapes = {f"{name}.{part}.weight": size for part, size in layers.items()}
    return shapes | {f"{name}.{part}.bias": size[:1] for part, size in layers.items() if biased}
