"""A static page about a collection. It opens from disk and loads nothing from the network."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import resources
from typing import Any

import jinja2

from tagger.export.report.arcs import Arc
from tagger.export.report.content import collection_name, page_data
from tagger.export.report.folder import SIGNATURE, ReportFolder
from tagger.export.report.thumbnails import make_thumbnails
from tagger.model import Annotation, Problem
from tagger.version import __version__

_STYLES = ("layout.css", "items.css")
_SCRIPTS = ("common.js", "charts.js", "items.js", "filters.js")


def write_report(
    annotations: Sequence[Annotation],
    folder: ReportFolder,
    *,
    emotions: Mapping[str, Sequence[str]],
    arcs: Mapping[int, Arc],
    title: str | None = None,
    expression: str | None = None,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda results, total: results,
) -> list[Problem]:
    """Write the page and its thumbnails. Returns a warning for each image that got a placeholder.

    `emotions` has the labels of each emotion vocabulary; `arcs` is keyed by position in `annotations`.
    """
    images = [item.path for item, _, _ in annotations if item.kind == "image" and item.path]
    results = dict(progress(make_thumbnails(images, folder), len(images)))
    thumbnails = {path: link for path, link in results.items() if isinstance(link, str)}

    data = page_data(annotations, emotions, arcs, thumbnails)
    figures = {
        "photos": len(images),
        "texts": len(annotations) - len(images),
        "labels": sum(len(labels) for _, labels, _ in annotations),
        "untagged": sum(not labels for _, labels, _ in annotations),
    }
    page = _render(
        title=title or collection_name(annotations), expression=expression, figures=figures, data=data
    )
    folder.finish(page, thumbnails.values())
    return [result for path in images if isinstance(result := results[path], Problem)]


def _render(**values: object) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = _read(*_SCRIPTS)
    return environment.from_string(_read("index.html")).render(
        values,
        signature=SIGNATURE,
        version=__version__,
        style=_read(*_STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _read(*names: str) -> str:
    return "\n".join((resources.files(__name__) / "page" / name).read_text("utf-8") for name in names)
