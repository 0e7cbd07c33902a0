"""Where a project keeps its word table: it is the one that has word settings, whatever it is renamed to."""

from dataclasses import asdict

from cintel_engine.errors import CintelError
from cintel_engine.feeds.settings import DEFAULT_WORDS, Rows, Weighting, WordSettings
from cintel_engine.project import Project
from cintel_engine.table import Table, unique_names

SECTION = "words"


def word_table_name(project: Project) -> str | None:
    return next((name for name in project.tables if SECTION in project.settings.get(name, {})), None)


def with_word_table(
    project: Project, table: Table, settings: WordSettings, name: str = "Feed words"
) -> Project:
    """Replace the earlier word table, or add this one without replacing any other."""
    name = word_table_name(project) or unique_names([*project.tables, name])[-1]
    return project.with_table(name, table).with_settings(SECTION, _as_json(settings))


def saved_word_settings(project: Project) -> WordSettings:
    """Those that the word table was built with."""
    try:
        saved = project.settings[word_table_name(project) or ""][SECTION]
        return WordSettings(
            Rows(saved["rows"]),
            Weighting(saved["weighting"]),
            (float(saved["share"][0]), float(saved["share"][1])) if saved["share"] else None,
            bool(saved["drop_stop_words"]),
            str(saved["own_stop_words"]),
            int(saved["most_words"]),
            bool(saved["mark_languages"]),
        )
    except (LookupError, TypeError, ValueError, CintelError):
        return DEFAULT_WORDS


def _as_json(settings: WordSettings) -> dict[str, object]:
    return asdict(settings) | {"share": list(settings.share) if settings.share else None}
