"""XML manifests, such as a POM or an MSBuild project."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from greengate.detect.survey import Survey


def parse(text: str) -> Element:
    """The root, with no namespace in any tag. Raises ValueError, with one line that says what is wrong."""
    from xml.etree import ElementTree

    try:
        # Maven knows HTML's entities, and they turn up in the names of a project's developers.
        root = ElementTree.fromstring(_without_named_entities(text.lstrip()))
    except ElementTree.ParseError as error:
        raise ValueError(f"not valid XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _without_named_entities(text: str) -> str:
    return re.sub(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z]{2,10};", "", text)


def load(survey: Survey, path: str) -> Element | None:
    """None, and a complaint, if it is broken."""

    def read() -> Element | None:
        try:
            return parse(survey.text(path))
        except ValueError as error:
            survey.complain(path, str(error))
            return None

    return survey.remember((load, path), read)


def texts(root: Element, path: str) -> list[str]:
    return [element.text.strip() for element in root.iterfind(path) if element.text]
