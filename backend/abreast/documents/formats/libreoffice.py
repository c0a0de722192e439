"""DOC, which no library reads with its hidden and deleted text told apart. LibreOffice does."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from abreast.documents.formats.blocks import ParsedFile
from abreast.documents.formats.word import read_docx
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

TIME_SHARE = 0.8
"""Of the reader's time, so that the reader is still there to end LibreOffice."""

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_PROVIDERS = "ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"
_SETTINGS = (
    ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    # A DOC file's linked pictures are fetched in spite of that, so the parts of LibreOffice that
    # speak HTTP, WebDAV, FTP, CMIS and GIO are switched off.
    *(
        (f"{_PROVIDERS}/Provider{number}", "ServiceName", "")
        for number in ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")
    ),
)
_ENVIRONMENT = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH")
"""All that it is given of the server's, which has keys."""


def read_doc(path: Path, limits: FileLimits) -> ParsedFile:
    with _as_docx(path, limits.seconds) as docx:
        return read_docx(docx, limits)


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def _as_docx(path: Path, seconds: float) -> Iterator[Path]:
    if (program := find_libreoffice()) is None:
        raise UnreadableError(
            "A DOC file is read through LibreOffice, which is not installed on the server. "
            "Save the file as DOCX and upload that, or install LibreOffice Writer and try again.",
            "needs_libreoffice",
        )
    with TemporaryDirectory(prefix="abreast-") as name:
        folder = Path(name)
        # With a profile of its own, it hands nothing to a LibreOffice that is already open.
        settings = folder / "profile/user/registrymodifications.xcu"
        settings.parent.mkdir(parents=True)
        settings.write_text(_registry())
        source = shutil.copyfile(path, folder / "file.doc")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", "--infilter=MS Word 97", "--convert-to", "docx", "--outdir", name]
        _run([program, profile, *options, str(source)], name, seconds * TIME_SHARE)
        if not (docx := source.with_suffix(".docx")).exists():
            raise UnreadableError(
                "LibreOffice could not open the DOC file: it has a password or is damaged, or "
                "LibreOffice Writer is missing. Save it as DOCX, without a password.",
                "damaged",
            )
        yield docx


def _registry() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'


def _run(command: list[str], folder: str, seconds: float) -> None:
    inherited = {name: os.environ[name] for name in _ENVIRONMENT if name in os.environ}
    silent = subprocess.DEVNULL
    with subprocess.Popen(
        command,
        stdin=silent,
        stdout=silent,
        stderr=silent,
        env={**inherited, "HOME": folder, "TMPDIR": folder},
        start_new_session=True,
    ) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired as error:
            with suppress(ProcessLookupError):  # The program is a script that starts others.
                os.killpg(process.pid, signal.SIGKILL)
            raise UnreadableError(
                f"LibreOffice took more than {seconds:g} seconds to open the file. "
                "Save it as DOCX, or raise ABREAST_PARSE_TIMEOUT.",
                "timed_out",
            ) from error
