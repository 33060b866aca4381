"""Loads a tokenizer that gives the tokens its model was trained on, or says why there is none."""

from typing import Any

from transformers import AutoConfig, AutoTokenizer, TokenizersBackend
from transformers.tokenization_utils_sentencepiece import SentencePieceBackend

from .failures import UnusableModel, classify, mentions, unusable_on_failure
from .files import SENTENCEPIECE, TOKENIZER_SETTINGS, ModelFiles
from .tokenizer_file import follow_file

TOKENIZER_FILE, TOKENIZER_CONFIG = "tokenizer.json", "tokenizer_config.json"
# Conversions go wrong at a first word, white space, a ligature, a special token or a rare character.
AWKWARD_TEXT = "The café's ﬁrst  guests came at 10:45.\nWas it good or bad?</s> Answer: 犬"
NO_TOKENIZER = "it has no tokenizer. Save one beside the weights."


def load_tokenizer(model: ModelFiles, **options: Any) -> Any:
    """With the steps of its tokenizer.json, if it has one, and without the settings of its training."""
    files = model.tokenizer_files()
    with files.blamed():
        options = {"split_special_tokens": False, **options}
        if samples_pieces(files):
            options["sp_model_kwargs"] = {}
        if TOKENIZER_FILE not in files.tokenizer_names():
            return read_tokenizer(files, model, options)
        try:
            tokenizer = read_tokenizer(files, model, options)
        except UnusableModel:
            # The class may not take this kind of file.
            tokenizer = None
        if not isinstance(tokenizer, TokenizersBackend):
            tokenizer = read_tokenizer(
                files, model, {**special_tokens(tokenizer), **options}, TokenizersBackend
            )
        with unusable_on_failure(f"its {TOKENIZER_FILE} doesn't load"):
            follow_file(tokenizer, files.require(TOKENIZER_FILE))
        return tokenizer


def load_former_tokenizer(model: ModelFiles, **options: Any) -> Any:
    """As transformers builds it, which is what scoring version 1 used."""
    return read_tokenizer(model.tokenizer_files(), model, options)


def special_tokens(tokenizer: Any) -> dict[str, Any]:
    return dict(getattr(tokenizer, "special_tokens_map", {}))


def samples_pieces(files: ModelFiles) -> bool:
    """Whether SentencePiece was left to draw a text's tokens at random."""
    settings = files.read_json(TOKENIZER_CONFIG) if TOKENIZER_CONFIG in files.tokenizer_names() else {}
    return bool((settings.get("sp_model_kwargs") or {}).get("enable_sampling"))


def read_tokenizer(
    files: ModelFiles, model: ModelFiles, options: dict[str, Any], loader: Any = AutoTokenizer
) -> Any:
    # transformers would take a failed download for an absent file, such as a chat template.
    for name in files.tokenizer_names():
        files.require(name)
    with unusable_on_failure("its tokenizer doesn't load"):
        # A tokenizer's class may depend on its model's config, which an adapter lacks.
        config = None if files is model else AutoConfig.from_pretrained(**model.source)
        try:
            tokenizer = loader.from_pretrained(**files.source, **options, config=config)
        except Exception as error:
            if classify(error)["kind"] == "permanent":
                find_cause(files, error)
            raise
        # Without a vocabulary, transformers makes a tokenizer of special tokens alone.
        if len(tokenizer) - len(tokenizer.added_tokens_decoder) <= 1:
            raise UnusableModel(NO_TOKENIZER)
        if tokenizer.is_fast and SENTENCEPIECE in files.tokenizer_names():
            return checked_conversion(files, tokenizer, options)
        return tokenizer


def find_cause(files: ModelFiles, error: Exception) -> None:
    """Names the file at fault. For a bad SentencePiece file, transformers only asks for tiktoken."""
    names = files.tokenizer_names()
    for name in names:
        if name.endswith(".json"):
            files.read_json(name)
    if mentions(error, "Couldn't instantiate the backend tokenizer") and set(names) <= set(
        TOKENIZER_SETTINGS
    ):
        raise UnusableModel(NO_TOKENIZER)
    if mentions(error, "tiktoken") and SENTENCEPIECE in names and read_sentencepiece(files) is None:
        raise UnusableModel(
            f"its {SENTENCEPIECE} is damaged, or not a SentencePiece file. Save its tokenizer.json beside it."
        )


def read_sentencepiece(files: ModelFiles) -> Any:
    """The model's SentencePiece file, or None where that is of another format."""
    import google.protobuf  # noqa: F401  (transformers needs it too, and doesn't say so)
    from sentencepiece import SentencePieceProcessor

    try:
        return SentencePieceProcessor(str(files.require(SENTENCEPIECE)))
    except (RuntimeError, OSError):
        return None


def checked_conversion(files: ModelFiles, converted: Any, options: dict[str, Any]) -> Any:
    """A tokenizer's class assumes how its file was trained. Where it errs, SentencePiece itself is used."""
    original = read_sentencepiece(files)
    if original is None or original.encode(AWKWARD_TEXT) == converted.encode(
        AWKWARD_TEXT, add_special_tokens=False
    ):
        return converted
    return SentencePieceBackend.from_pretrained(
        **files.source, **options, **converted.special_tokens_map, legacy=True
    )
