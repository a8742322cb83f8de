"""`help` explains every public function, class and method, by numpydoc's validator."""

import dataclasses
import inspect
import pkgutil

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

from tests.foldwise.surface import RESULTS, surface

# The codes are listed at https://numpydoc.readthedocs.io/en/latest/validation.html.
NOT_OUR_STYLE = {
    "GL01",  # The summary starts on the line after the quotes.
    "ES01",  # There is a paragraph after the summary.
    "SA01",  # There is a "See Also" section.
}
PUBLIC = surface()
CALLABLE = {name for name, parameters in PUBLIC.items() if parameters is not None} | RESULTS
RECORDS = {name for name in CALLABLE if dataclasses.is_dataclass(pkgutil.resolve_name(name))}


@pytest.mark.parametrize("name", sorted(CALLABLE))
def test_a_docstring_explains_every_parameter_and_the_result_and_has_an_example(name):
    # A record may list its fields as attributes. The next test sees that none is missing.
    ignored = NOT_OUR_STYLE | {"PR01"} if name in RECORDS else NOT_OUR_STYLE
    errors = validate(name)["errors"]
    assert [f"{code}: {text}" for code, text in errors if code not in ignored] == []


@pytest.mark.parametrize("name", sorted(RECORDS))
def test_a_record_explains_every_public_field(name):
    record = pkgutil.resolve_name(name)
    sections = NumpyDocString(inspect.getdoc(record))
    entries = sections["Parameters"] + sections["Attributes"]
    explained = {field for entry in entries for field in entry.name.split(", ")}
    fields = {field.name for field in dataclasses.fields(record)}
    public = {field for field in fields if f"{name}.{field}" in PUBLIC}
    assert public - explained == set()
