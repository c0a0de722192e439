"""Settings, from `ABREAST_*` variables, then `.env`, then a TOML file."""

import json
import os
import re
import tomllib
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
    TomlConfigSettingsSource,
)

from abreast.errors import InvalidError
from abreast.platform.logs import LogFormat

FILE_VARIABLE = "ABREAST_CONFIG"
DEFAULT_FILE = "abreast.toml"
KEY_PREFIX = "abk_"
"""Tells a key from the dummy that an OpenAI client sends, and lets scanners find a leaked one."""

Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0)]


def _rising(bounds: tuple[int, int]) -> tuple[int, int]:
    if bounds[0] > bounds[1]:
        raise ValueError("give the lower number first, as in [3, 5]")
    return bounds


def _listed(given: object) -> object:
    """A variable holds a list as JSON, or with commas."""
    if not isinstance(given, str):
        return given
    if given.lstrip().startswith("["):
        return json.loads(given)
    return [own.strip() for own in given.split(",") if own.strip()]


def _sub_path(path: str) -> str:
    path = f"/{path.strip().strip('/')}".rstrip("/")
    if not re.fullmatch(r"(?:/\w[\w.~-]*)*", path, re.ASCII):
        raise ValueError("write it as /abreast, in letters, digits, dots and dashes")
    return path


def _postgresql(url: SecretStr) -> SecretStr:
    if not names_host(url.get_secret_value(), "postgresql", "postgres", "postgresql+psycopg"):
        raise ValueError("write it as postgresql://user:password@host/name")
    return url


def _http(url: str) -> str:
    if not names_host(url, "http", "https"):
        raise ValueError("write it as http://host:port")
    return url


def names_host(url: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:  # Its message may quote a password.
        return False


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


Range = Annotated[
    tuple[Positive, Positive], NoDecode, BeforeValidator(_listed), AfterValidator(_rising)
]


class _Subject(BaseModel):
    """The settings of one subject. Its docstring is their heading in the manual."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class ServerSettings(_Subject):
    """The server."""

    host: str = "127.0.0.1"
    """The address to listen on."""
    port: Annotated[int, Field(ge=1, le=65535)] = 8000
    """The port to listen on."""
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_listed)] = []
    """Host names to answer to, besides loopback."""
    root_path: Annotated[str, AfterValidator(_sub_path)] = ""
    """The path under which a proxy offers the server, such as `/abreast`."""
    data_dir: Path = Field(default_factory=lambda: user_data_path("abreast"))
    """The folder for documents, chats and vectors. With `database_url`, for files alone."""
    glossary_file: Path | None = None
    """A TOML file that adds to the built-in glossary."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe records that a server logs. Each request is one at `info`."""
    log_format: LogFormat = "auto"
    """`json` is an object a line. `auto` is `text` on a terminal, and otherwise `json`."""


class ClusterSettings(_Subject):
    """Several machines."""

    database_url: Annotated[SecretStr, AfterValidator(_postgresql)] | None = None
    """For several machines: `postgresql://user:password@host/name`. Unset, SQLite is used."""
    chroma_url: Annotated[str, AfterValidator(_http)] | None = None
    """For several machines: a Chroma server, such as `http://chroma:8000`."""
    run_jobs: bool = True
    """When false, `serve` leaves jobs to `abreast worker`. That needs `database_url`."""
    heartbeat_seconds: Seconds = 5
    """How often a process looks for stalled work. After six missed beats, its jobs are taken."""

    @property
    def is_shared(self) -> bool:
        """Whether other servers and workers may use the same library."""
        return self.database_url is not None

    def alone(self) -> Self:
        """For a temporary folder, which must not touch the library of several machines."""
        return self.model_copy(update={"database_url": None, "chroma_url": None, "run_jobs": True})

    @model_validator(mode="after")
    def _check_cluster(self) -> Self:
        if self.is_shared != bool(self.chroma_url):
            raise ValueError("set both database_url and chroma_url, or neither")
        if not self.run_jobs and not self.is_shared:
            raise ValueError("with run_jobs off, set database_url and chroma_url for the workers")
        return self


class AccessSettings(_Subject):
    """Keys and signing in."""

    require_login: bool = False
    """Ask for a key on loopback too. On any other address, one is always asked for."""
    session_hours: Annotated[float, Field(gt=0, le=8_760)] = 168
    """How long a browser stays signed in."""
    metrics_token: SecretStr | None = None
    """The bearer token for `/metrics`. Without it, a server that asks for keys refuses them."""
    api_key: SecretStr | None = None
    """For the command line, `abreast.Client` and MCP: the key of the account to act as."""
    server_url: Annotated[str, AfterValidator(_http)] | None = None
    """For the same three: a server to use in place of the data folder."""


class LimitSettings(_Subject):
    """Limits."""

    max_upload_mb: Positive = 200
    """The largest file that is accepted."""
    max_request_mb: Positive = 4
    """The largest request that is not an upload."""
    max_pages: Positive = 10_000
    """The most pages in a PDF or a TIFF file."""
    max_typeset_pages: Positive = 2_000
    """The most pages that are read of an Office, HTML or text file."""
    max_megapixels: Positive = 250
    """The largest picture, uploaded or in a PDF, that is drawn or read by OCR."""
    max_unpacked_mb: Positive = 500
    """The most that a ZIP or an Office file may unpack to. In the latter, a fifth may be XML."""
    max_text_mb: Positive = 20
    """The largest text, Markdown or CSV file. HTML is mostly markup, and may be ten times that."""
    max_reader_memory_mb: Annotated[int, Field(ge=256)] = 4_096
    """The memory that a process which reads or draws files may take, on Linux. OCR needs 1,024."""
    max_items: Positive = 1_000
    """The most document ids, aspects or paragraphs in one list of a request, or files in a ZIP."""
    max_memories: Positive = 1_000
    """The most facts that are remembered for one profile."""
    max_queued_documents: Positive = 10_000
    """The most documents that one account may have waiting to be read or indexed."""
    max_queued_jobs: Positive = 200
    """The most unfinished grids of one account, and likewise reports, and graph updates."""
    max_requests_per_second: Positive = 1_000
    """For one account on one server. Ten seconds' worth may come at once."""
    max_open_requests: Positive = 1_000
    """The most requests and streams that one account may have open on one server."""
    max_message_length: Positive = 20_000
    """The most characters in a question, a search or a paragraph to check."""
    max_aspects: Positive = 50
    """The most aspects in one comparison."""
    grid_max_documents: Positive = 1_000
    """The most documents in one grid."""
    grid_max_aspects: Positive = 50
    """The most aspects in one grid."""
    parse_timeout: Seconds = 300
    """Seconds after which reading a file is given up."""
    cached_passages: Positive = 20_000
    """The most passages held in memory between questions. A page has about four."""


class ModelSettings(_Subject):
    """The small models."""

    models_dir: Path = Field(default_factory=lambda: user_cache_path("abreast") / "models")
    """The folder for prepared models."""
    embedder_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """Turns text into vectors. A hub name or a folder, as are the next four."""
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """Orders passages by how well they answer a query."""
    reader_model: str = "deepset/tinyroberta-squad2"
    """Points at the answer inside a passage."""
    entailment_model: str = "cross-encoder/nli-deberta-v3-xsmall"
    """Says whether one sentence follows from another."""
    chooser_model: str = "google/flan-t5-base"
    """Says which of several values answers a question."""
    device: Annotated[str, Field(pattern=r"^(cpu|cuda(:\d+)?)$")] = "cpu"
    """Where those five run: `cpu`, `cuda`, or one GPU of several, such as `cuda:1`."""
    threads: Positive | None = None
    """The cores that they share on a CPU. Unset, all that the process may use."""


RemoteProviderName = Literal["openai", "anthropic", "ollama"]
"""The registry of providers that have a server. Each is a module in `llm/providers`."""


class LlmSettings(_Subject):
    """The language model."""

    llm_provider: Literal[RemoteProviderName, "local"] = "openai"
    """How the language model is reached. `openai` is any OpenAI-compatible server."""
    llm_base_url: str | None = None
    """That server's address, such as `http://localhost:8080/v1`."""
    llm_model: str | None = None
    """The language model's name; for `local`, a hub name or a folder. Unset, none is used."""
    llm_api_key: SecretStr | None = None
    """The key for that server, if it wants one."""
    llm_timeout: Seconds = 60
    """Seconds of silence after which the language model is given up."""
    llm_retries: Annotated[int, Field(ge=0)] = 3
    """How often a call that failed is tried again, each time after twice the wait."""
    llm_concurrency: Positive = 4
    """The most requests to read cells that are sent to the language model at once."""
    llm_screening: bool = True
    """Let a language model plan and read cells only if it passes a short reading test."""
    llm_max_tokens: Positive = 1024
    """The longest answer that the language model may write."""
    llm_context_tokens: Positive = 8192
    """The language model's context size. Prompts are fitted to it, less the longest answer."""

    @model_validator(mode="after")
    def _check_llm(self) -> Self:
        if self.llm_provider == "openai" and bool(self.llm_base_url) != bool(self.llm_model):
            raise ValueError("set both llm_base_url and llm_model, or neither")
        if self.llm_provider != "openai" and not self.llm_model:
            raise ValueError(f"llm_provider is {self.llm_provider}, so set llm_model too")
        if self.llm_max_tokens >= self.llm_context_tokens:
            raise ValueError("llm_context_tokens must be more than llm_max_tokens")
        return self


class ComparisonSettings(_Subject):
    """Comparisons."""

    comparison_enabled: bool = True
    """When false, the chat answers every question as a standard one."""
    comparison_similarity_threshold: Share = 0.6
    """The score from which two passages are about the same topic."""
    comparison_chunks_per_doc: Positive = 10
    """Passages kept for each document and aspect after reranking."""
    comparison_max_pairs: Positive = 8
    """The most pairs or clusters of passages in a comparison."""
    comparison_max_documents: Annotated[int, Field(ge=2)] = 3
    """The most documents that a chat answer compares. `/v1/compare` is not held to it."""


class RepetitionSettings(_Subject):
    """The repetition filter."""

    repetition_high_threshold: Share = 0.90
    """Similarity from which a paragraph is a repeat, if the judge agrees."""
    repetition_other_depth_threshold: Share = 0.95
    """The same for a paragraph at another depth than the earlier one."""
    repetition_medium_threshold: Share = 0.75
    """Similarity from which a paragraph needs new concepts or another perspective."""
    repetition_low_threshold: Share = 0.60
    """Similarity under which a paragraph is always accepted."""
    repetition_novelty_threshold: Share = 0.40
    """The share of a paragraph's concepts that must be new."""
    repetition_check_paragraphs: bool = True
    """Filter paragraphs."""
    repetition_check_tables: bool = True
    """Filter tables."""
    repetition_check_equations: bool = False
    """Filter equations."""
    repetition_never_skip: bool = False
    """Flag repeats instead of holding them back."""

    @model_validator(mode="after")
    def _check_tiers(self) -> Self:
        tiers = [
            self.repetition_low_threshold,
            self.repetition_medium_threshold,
            self.repetition_high_threshold,
        ]
        if tiers != sorted(tiers):
            raise ValueError("the repetition thresholds must rise from low to medium to high")
        return self


class ReportSettings(_Subject):
    """Reports."""

    report_structured: bool = True
    """When false, every report is written in one pass, without chapters."""
    report_concurrency: Positive = 5
    """Reports that one server writes at once. Others wait their turn."""
    report_parallel_chapters: Positive = 3
    """Chapters of one report that a language model writes at once."""
    report_max_documents: Positive = 20
    """The most documents that a report can be asked of."""
    report_library_documents: Positive = 5
    """The most documents that `/run` and `/evaluate` choose from the library."""
    report_heartbeat_seconds: Seconds = 10
    """The longest time between two events of a report's stream."""
    report_research_rounds: Annotated[int, Field(ge=0)] = 2
    """Rounds in which a language model may propose further sub-questions."""
    report_target_words: Positive = 4_000
    """The length that a report aims for."""
    report_min_words: Positive = 2_500
    """A shorter report carries a warning."""
    report_chapters: Range = (4, 6)
    """The fewest and the most chapters."""
    report_simple_chapters: Range = (2, 3)
    """A question that lists the higher number of subjects, or more, gets a full report."""
    report_complex_chapters: Range = (4, 7)
    """The higher number is the most chapters for a question that lists many subjects."""
    report_sections: Range = (3, 5)
    """The fewest and the most sections in a chapter."""
    report_section_words: Range = (300, 500)
    """The range of a section's target length."""
    report_section_max_tokens: Positive = 2_048
    """The most that a language model may write in one call for a report."""
    report_min_passages: Positive = 3
    """With fewer relevant passages, the evidence is thin and the text is kept short."""
    report_recent_sections: Range = (3, 5)
    """How many of the last sections a language model sees whole, as room allows."""
    report_summary_tokens: Positive = 200
    """The longest summary that it sees of an earlier section."""
    report_summary_compression: Share = 0.6
    """How much shorter than its section such a summary must be."""
    report_key_insights: Annotated[int, Field(ge=0)] = 10
    """The most key insights that it sees."""
    report_context_share: Share = 0.4
    """The share of its context size that all of those may take."""
    report_words_per_citation: Positive = 150
    """A section needs a citation for every so many words."""
    report_max_overlap: Share = 0.15
    """The share of a section's wording that may stand in other sections."""
    report_min_coherence: Share = 0.8
    """How closely a section must follow on from its neighbour."""
    report_regenerate_words: Annotated[int, Field(ge=0)] = 250
    """A section with fewer words is written again."""
    report_regenerate_density: Share = 0.5
    """So is one with less than this share of the citations that it needs."""
    report_regenerate_similarity: Share = 0.7
    """So is one that is more similar than this to another section."""
    report_regenerations: Annotated[int, Field(ge=0)] = 2
    """How often a section is written again, before the best attempt is kept."""


class ProximitySettings(_Subject):
    """Proximity graphs."""

    proximity_edge_threshold: Share = 0.3
    """The similarity from which two items of a graph may have an edge."""
    proximity_max_edges: Positive = 10
    """The most edges that one item has."""
    proximity_duplicate_threshold: Share = 0.95
    """The similarity from which the judge is asked whether two items say the same."""
    proximity_clustering: Literal["density", "hierarchy", "topic"] = "density"
    """How clusters are found, unless a graph says otherwise."""
    proximity_batch_size: Positive = 20
    """New items that are embedded and saved at a time."""
    proximity_exact_items: Positive = 2_000
    """Neighbours are approximate where more items than this are linked at once."""
    proximity_max_items: Positive = 20_000
    """The most items in one graph. The map of the library is not held to it."""
    proximity_max_item_length: Positive = 20_000
    """The most characters in an item, and in a document that is checked as a duplicate."""
    proximity_max_task_items: Positive = 100
    """The most items that one task asks about."""
    proximity_max_list_length: Positive = 50
    """The most constraints of a graph, and the most parents of an item."""


class CompactionSettings(_Subject):
    """Memory."""

    memory_compaction_threshold: Share = 0.80
    """Similarity from which compaction asks the judge whether two memories say the same."""


class Settings(
    # Pydantic lists the fields of the last base first.
    CompactionSettings,
    ProximitySettings,
    ReportSettings,
    RepetitionSettings,
    ComparisonSettings,
    LlmSettings,
    ModelSettings,
    LimitSettings,
    AccessSettings,
    ClusterSettings,
    ServerSettings,
    BaseSettings,
):
    """All subjects, flat. Each field is also a variable: `port` is `ABREAST_PORT`."""

    model_config = SettingsConfigDict(
        env_prefix="ABREAST_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    @property
    def always_requires_login(self) -> bool:
        return self.require_login or not is_loopback(self.host)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        named = os.environ.get(FILE_VARIABLE)
        path = Path(named or DEFAULT_FILE)
        if named and not path.is_file():
            raise SettingsError(f"{FILE_VARIABLE} names {path}, which is not a file")
        try:
            from_file = TomlConfigSettingsSource(settings_cls, path)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise SettingsError(f"{path} is not valid TOML: {error}") from error
        if unknown := sorted(from_file.toml_data.keys() - cls.model_fields.keys()):
            raise SettingsError(f"{path} has unknown settings: {', '.join(unknown)}")
        return init_settings, env_settings, dotenv_settings, from_file


def load_settings(**overrides: Any) -> Settings:
    """Read the settings. An override of None is no override, which suits command-line options."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        faults = (": ".join([*map(str, fault["loc"]), fault["msg"]]) for fault in error.errors())
        raise InvalidError(f"Check the settings. {'; '.join(faults)}.", "bad_settings") from error
    except SettingsError as error:
        raise InvalidError(f"Check the settings: {error}.", "bad_settings") from error
