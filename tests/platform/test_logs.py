import json
import logging
import sqlite3

from abreast.errors import UnreadableError
from abreast.platform.logs import JsonLines, TextLines, described, request_id

SECRET = "Project Heron pays $41M"


def record_of_a_failure():
    try:
        try:
            {}[SECRET]
        except KeyError as error:
            raise UnreadableError(f"“{SECRET}.pdf” is damaged.", "damaged") from error
    except UnreadableError as error:
        failure = (type(error), error, error.__traceback__)
        return logging.LogRecord("abreast", logging.ERROR, "", 1, "Gave up: %s", (error,), failure)


def test_a_failure_is_logged_with_its_causes_and_places_but_not_its_data():
    for formatter in (JsonLines(), TextLines()):
        line = formatter.format(record_of_a_failure())
        assert "Heron" not in line
        assert all(part in line for part in ("KeyError", "is damaged", "record_of_a_failure"))


def test_a_record_is_one_line_of_json_with_its_request():
    token = request_id.set("request-1")
    line = JsonLines().format(record_of_a_failure())
    request_id.reset(token)
    assert "\n" not in line
    assert json.loads(line)["request_id"] == "request-1"


def test_faults_of_the_disk_and_the_database_keep_their_message():
    assert "No space left" in described(OSError(28, "No space left on device"))
    assert "locked" in described(sqlite3.OperationalError("database is locked"))
    assert described(sqlite3.DataError(SECRET)) == "DataError"


def test_a_quote_of_several_lines_is_masked_too():
    assert "Heron" not in described(UnreadableError(f"“{SECRET}\nin cash” is odd.", "damaged"))
