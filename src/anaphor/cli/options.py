"""Options that several commands share."""

from typing import Annotated

import typer

MODEL_HELP = "A shipped model's name, a model folder, or a Hugging Face id."
_CONTEXT_HELP = "Earlier sentences to use, up to the model's own number."

Model = Annotated[str, typer.Option("--model", "-m", metavar="M", help=MODEL_HELP)]
OptionalModel = Annotated[str | None, typer.Option("--model", "-m", metavar="M", help=MODEL_HELP)]
Precision = Annotated[
    str, typer.Option(metavar="auto|fp32|bf16|int8", help="auto is the fastest that suits the job.")
]
Device = Annotated[str, typer.Option(metavar="D", help="auto, cpu, cuda, cuda:N or mps.")]
Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads; by default one a core.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="E", help="The input's encoding; by default it is detected.")
]
Context = Annotated[int | None, typer.Option(min=0, metavar="N", help=_CONTEXT_HELP)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
