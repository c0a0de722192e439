"""What a process counts for Prometheus. No label names an account or a document."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_SHARES = (0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.8, 0.9, 1)

REQUEST_SECONDS = Histogram(
    "abreast_request_seconds",
    "Time to the end of a response, streams included.",
    ["method", "route", "status"],
    buckets=_SECONDS,
)
STAGE_SECONDS = Histogram(
    "abreast_stage_seconds", "Time in one stage of the work.", ["stage"], buckets=_SECONDS
)
QUEUED_JOBS = Gauge("abreast_queued_jobs", "Jobs that wait or run, on all workers.", ["queue"])
FILTER_DECISIONS = Counter(
    "abreast_filter_decisions", "Paragraphs by what the repetition filter did.", ["action"]
)
FALLBACKS = Counter("abreast_fallbacks", "Times that work went on without a part that failed.")
TOKENS = Counter("abreast_language_model_tokens", "Tokens in and out.", ["direction"])
REPORT_SECTIONS = Counter(
    "abreast_report_sections", "Sections by whether they met every standard.", ["outcome"]
)
SECTION_WORDS = Histogram(
    "abreast_report_section_words", "Words of a section.", buckets=(100, 250, 300, 400, 500, 600)
)
SECTION_CITATIONS = Histogram(
    "abreast_report_section_citations", "Verified citations of one.", buckets=(0, 1, 2, 4, 8, 16)
)
SECTION_OVERLAP = Histogram(
    "abreast_report_section_overlap", "Its share of repeated wording.", buckets=_SHARES
)
SECTION_COHERENCE = Histogram(
    "abreast_report_section_coherence", "Its coherence with its neighbours.", buckets=_SHARES
)
