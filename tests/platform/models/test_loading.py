"""Models of the user's own are tiny BERTs with random weights, in folders."""

import os
import shutil
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import pytest

from abreast.errors import UnavailableError
from abreast.platform.models.loading import load_models, prepare_models, sources
from abreast.platform.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    ModelManifest,
    ModelSource,
    Role,
)
from abreast.platform.settings import Settings

SERVE = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "subprocess.Popen") and print(event))
from abreast.platform.settings import Settings
from abreast.platform.llm.configuration import language_model
from abreast.platform.models.loading import load_models
models = load_models(Settings())
models.embedder.embed(["a"]), models.reranker.score([("a", "b")])
models.reader.read("a", ["b"]), models.entailment.infer([("a", "b")])
models.chooser.rate("a", ["b"])
language_model(Settings(llm_base_url=None, llm_model=None))
heavy = {"torch", "transformers", "sentence_transformers", "huggingface_hub", "httpx"}
print(sorted(heavy & set(sys.modules)))
"""
LONG = "the rent is due on the first day of each month"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """Settings for five models in folders, prepared by two starts at once."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    root = tmp_path_factory.mktemp("own")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    words += [f"##{letter}" for letter in string.ascii_lowercase]
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    torch.manual_seed(0)

    def save(name, kind, **extra):
        config = transformers.BertConfig(
            vocab_size=len(words),
            hidden_size=16,
            intermediate_size=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            max_position_embeddings=40,
            initializer_range=0.5,
            **extra,
        )
        kind(config).save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
        return str(root / name)

    encoder = Transformer(save("encoder", transformers.BertModel), max_seq_length=24)
    SentenceTransformer(
        modules=[encoder, Pooling(16, "cls")], prompts={"query": "ask ", "document": "text "}
    ).save(str(root / "embedder"), create_model_card=False)
    classifier = transformers.BertForSequenceClassification
    labels = dict(enumerate(["NEUTRAL", "CONTRADICTION", "ENTAILMENT"]))
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    transformers.T5ForConditionalGeneration(
        transformers.T5Config(
            vocab_size=len(words), eos_token_id=3, decoder_start_token_id=0, **sizes
        )
    ).save_pretrained(root / "chooser")
    tokenizer.save_pretrained(root / "chooser")
    settings = Settings(
        chooser_model=str(root / "chooser"),
        models_dir=root / "prepared",
        embedder_model=str(root / "embedder"),
        reranker_model=save("reranker", classifier, num_labels=1),
        reader_model=save("reader", transformers.BertForQuestionAnswering),
        entailment_model=save("entailment", classifier, id2label=labels),
    )
    # What a killed export leaves behind.
    (settings.models_dir / ".unfinished").mkdir(parents=True)
    (settings.models_dir / ".unfinished" / GRAPH_FILE).write_text("half")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(prepare_models, [settings] * 2))
    return settings


@pytest.fixture
def copy(own, tmp_path):
    """The same, with prepared files that a test may spoil."""
    folder = shutil.copytree(own.models_dir, tmp_path / "prepared")
    return own.model_copy(update={"models_dir": folder})


def manifest_path(settings, role):
    [source] = [source for source in sources(settings) if source.role is role]
    return source.folder(settings.models_dir) / MANIFEST_FILE


def test_serving_needs_no_torch_no_network_and_no_child_process(models, settings):
    environment = os.environ | {"ABREAST_MODELS_DIR": str(settings.models_dir)}
    assert subprocess.check_output([sys.executable, "-c", SERVE], env=environment).strip() == b"[]"


def test_the_default_embedder_reranker_and_chooser_run_in_int8(models, settings):
    texts = [manifest_path(settings, role).read_text() for role in Role]
    precisions = [ModelManifest.model_validate_json(text).precision for text in texts]
    assert precisions == ["int8", "int8", "fp32", "fp32", "int8"]


def test_the_default_embedder_has_its_attention_fused(models, settings):
    import onnx

    path = manifest_path(settings, Role.EMBEDDER).with_name(GRAPH_FILE)
    operators = [node.op_type for node in onnx.load(path, load_external_data=False).graph.node]
    assert (operators.count("MultiHeadAttention"), operators.count("Softmax")) == (6, 0)


def test_two_starts_at_once_after_a_kill_leave_one_folder_a_role(own):
    folders = {path for path in own.models_dir.iterdir() if path.is_dir()}
    assert folders == {source.folder(own.models_dir) for source in sources(own)}


def test_an_embedder_keeps_its_own_pooling_length_and_prompts(own):
    from sentence_transformers import SentenceTransformer

    reference, embedder = SentenceTransformer(own.embedder_model), load_models(own).embedder
    passages = reference.encode_document(["rent", LONG], normalize_embeddings=True)
    query = reference.encode_query("rent", normalize_embeddings=True)
    assert query != pytest.approx(passages[0], abs=1e-2)
    assert embedder.embed(["rent", LONG]) == pytest.approx(passages, abs=1e-4)
    assert embedder.embed_query("rent") == pytest.approx(query, abs=1e-4)


def test_an_entailment_model_keeps_its_own_label_order(own):
    from sentence_transformers import CrossEncoder

    pairs = [(LONG, "rent")]
    [(neutral, contradiction, entailment)] = CrossEncoder(own.entailment_model).predict(
        pairs, apply_softmax=True
    )
    [inference] = load_models(own).entailment.infer(pairs)
    assert astuple(inference) == pytest.approx((entailment, neutral, contradiction), abs=1e-4)


def test_a_folder_that_changes_is_prepared_anew(tmp_path):
    (tmp_path / "weights").write_text("first")
    source = ModelSource(Role.READER, str(tmp_path))
    before = source.folder(tmp_path)
    (tmp_path / "weights").write_text("the second")
    assert source.folder(tmp_path) != before


@pytest.mark.parametrize(
    ("role", "model", "cause"),
    [
        (Role.RERANKER, "entailment_model", "3 scores"),
        (Role.ENTAILMENT, "reranker_model", "labels are label_0"),
        (Role.READER, "reranker_model", "not trained for this role"),
        (Role.CHOOSER, "reranker_model", "Unrecognized configuration"),
    ],
)
def test_a_model_in_the_wrong_role_is_refused(own, tmp_path, role, model, cause):
    from abreast.platform.models.export.graph import export

    with pytest.raises(UnavailableError, match=f"{cause}.*{role.variable}"):
        export(ModelSource(role, getattr(own, model)), tmp_path)


def test_a_model_that_int8_would_change_stays_in_fp32(settings, tmp_path, monkeypatch):
    from abreast.platform.models.export import graph

    monkeypatch.setitem(graph.INT8_TOLERANCE, Role.RERANKER, 0.001)
    assert (
        graph.export(ModelSource(Role.RERANKER, settings.reranker_model), tmp_path).precision
        == "fp32"
    )


def test_offline_a_missing_model_is_named_and_the_others_are_kept(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(UnavailableError, match=r"tinyroberta.*network.*ABREAST_READER_MODEL"):
        prepare_models(copy.model_copy(update={"reader_model": "deepset/tinyroberta-squad2"}))
    assert all(source.is_prepared(copy.models_dir) for source in sources(copy))


def test_a_models_folder_that_cannot_be_made_is_named(own, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match="ABREAST_MODELS_DIR"):
        prepare_models(own.model_copy(update={"models_dir": tmp_path / "file" / "models"}))


def test_a_damaged_model_says_which_folder_to_delete(copy):
    folder = manifest_path(copy, Role.READER).parent
    (folder / GRAPH_FILE).write_text("garbage")
    with pytest.raises(UnavailableError) as caught:
        load_models(copy)
    assert f"Delete {folder}" in caught.value.message


def test_a_failure_during_inference_is_reported_and_the_model_goes_on(copy):
    path = manifest_path(copy, Role.RERANKER)
    path.write_text(path.read_text().replace('"max_tokens": 40', '"max_tokens": 400'))
    reranker = load_models(copy).reranker
    with pytest.raises(UnavailableError, match="reranker") as caught:
        reranker.score([(LONG, LONG)])
    assert caught.value.code == "model_failed"
    assert reranker.score([("rent", "due")]).shape == (1,)
