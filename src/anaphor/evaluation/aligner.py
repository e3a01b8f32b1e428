"""Word alignment with no training: mutual best match between multilingual BERT's subwords.

This is the Argmax method of SimAlign (Jalili Sabet et al., 2020). It knows nothing of the system
that made a translation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from anaphor.engine.pytorch.precision import set_precision
from anaphor.errors import AnaphorError, first_line
from anaphor.evaluation.apt import Alignment
from anaphor.model.hub import fetch
from anaphor.model.inputs import by_length
from anaphor.network.batches import pad
from anaphor.progress import Progress, silent

MODEL = "google-bert/bert-base-multilingual-cased"
REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
LAYER = 8
_WINDOW = 510  # subwords that BERT takes at once, beside its two special tokens
_BATCH_TOKENS = 1024
_CHUNK = 500  # sentences whose vectors are held at once

Words = Sequence[str]


class _Embedded(NamedTuple):
    vectors: Tensor  # [subwords, width], of unit length
    words: list[int]  # the word of each subword


class Aligner:
    def __init__(self, device: torch.device | str = "cpu", precision: str = "fp32") -> None:
        from transformers import AutoTokenizer, BertModel
        from transformers.utils import logging

        files = ("tokenizer.json", "tokenizer_config.json", "vocab.txt")
        path = fetch(MODEL, REVISION, lambda _: [(file,) for file in files])
        verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()  # it would list the layers that we leave out
        logging.disable_progress_bar()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(path)
            bert = BertModel.from_pretrained(path, num_hidden_layers=LAYER, add_pooling_layer=False)
        except Exception as error:  # a damaged file can raise nearly anything in there
            raise AnaphorError(f"{path}: damaged aligner: {first_line(error)}") from error
        finally:
            logging.set_verbosity(verbosity)
            if had_bar:
                logging.enable_progress_bar()
        self.device = torch.device(device)
        self.model: torch.nn.Module = bert.eval()
        set_precision(self.model.to(self.device), precision)

    def align(
        self,
        sources: Sequence[Words],
        translations: Sequence[Sequence[Words]],
        progress: Progress = silent,
    ) -> list[list[Alignment]]:
        """Align several translations of the same sentences; the source is embedded once.

        Each text is batched by itself, so not even rounding makes one depend on another.
        """
        results: list[list[Alignment]] = [[] for _ in translations]
        for start in range(0, len(sources), _CHUNK):
            embedded = self._embed(sources[start : start + _CHUNK])
            for result, text in zip(results, translations, strict=True):
                result += map(_match, embedded, self._embed(text[start : start + _CHUNK]))
                progress("Aligning", sum(map(len, results)), len(sources) * len(results))
        return results

    @torch.inference_mode()
    def _embed(self, sentences: Sequence[Words]) -> list[_Embedded]:
        tokenizer = self.tokenizer
        cut = tokenizer(
            [list(words) or [""] for words in sentences],
            is_split_into_words=True,
            add_special_tokens=False,
            verbose=False,
        )
        windows = [
            (i, [tokenizer.cls_token_id, *ids[start : start + _WINDOW], tokenizer.sep_token_id])
            for i, ids in enumerate(cut["input_ids"])
            for start in range(0, max(len(ids), 1), _WINDOW)
        ]
        states: dict[int, Tensor] = {}
        for batch in by_length([len(ids) for _, ids in windows], _BATCH_TOKENS):
            ids = pad([windows[j][1] for j in batch], -1, self.device)
            output = self.model(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)
            vectors = torch.nn.functional.normalize(output.last_hidden_state.float(), dim=-1)
            for row, j in enumerate(batch):
                states[j] = vectors[row, 1 : len(windows[j][1]) - 1]
        parts: list[list[Tensor]] = [[] for _ in sentences]
        for j, (i, _) in enumerate(windows):
            parts[i].append(states[j])
        return [_Embedded(torch.cat(part), cut.word_ids(i)) for i, part in enumerate(parts)]


def _match(source: _Embedded, target: _Embedded) -> Alignment:
    if not source.words or not target.words:
        return set()
    similarity = source.vectors @ target.vectors.T
    forward, backward = similarity.argmax(1).tolist(), similarity.argmax(0).tolist()
    return {(source.words[i], target.words[j]) for i, j in enumerate(forward) if backward[j] == i}
