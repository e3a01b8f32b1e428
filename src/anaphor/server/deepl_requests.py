"""The fields of DeepL's routes."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from anaphor.server.parameters import Upload
from anaphor.server.requests import KeyedRequest, String, must_be

FORMALITIES = {
    "default": "auto",
    "more": "formal",
    "less": "informal",
    "prefer_more": "formal",
    "prefer_less": "informal",
}
# Each would change the translation, so none may be passed over in silence.
UNSUPPORTED = (
    *("ignore_tags", "splitting_tags", "non_splitting_tags", "glossary_ids", "style_id"),
    *("custom_instructions", "translation_memory_id"),
)


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class TranslationRequest(KeyedRequest):
    target_lang: String
    source_lang: String = "auto"
    formality: Annotated[
        Literal["default", "more", "less", "prefer_more", "prefer_less"],
        must_be(f"one of {', '.join(FORMALITIES)}"),
    ] = "default"
    glossary_id: String | None = None


class TextRequest(TranslationRequest):
    text: Annotated[
        list[str],
        Field(min_length=1, max_length=10_000),
        BeforeValidator(_as_list),
        must_be("1 to 10000 strings"),
    ]
    context: String = ""
    tag_handling: Annotated[Literal["html"] | None, must_be("html; xml is not supported")] = None
    split_sentences: Annotated[
        Literal["0", "1", "nonewlines"], BeforeValidator(str), must_be("0, 1 or nonewlines")
    ] = "1"


class DocumentRequest(TranslationRequest):
    file: Upload
    filename: String = ""
    output_format: String = ""


class DocumentKey(KeyedRequest):
    document_id: String
    document_key: String


class LanguagesRequest(KeyedRequest):
    type: Annotated[Literal["source", "target"], must_be("source or target")] = "source"
