"""What crosses from the student's process to a check."""

import base64
import datetime
import io
import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tests.tools.course import classroom as c
from tools.course.sandbox.confinement import Limits
from tools.course.sandbox.decode import decode
from tools.course.sandbox.inside.encode import encode
from tools.course.sandbox.kernel import KernelLost, start_kernel
from tools.course.sandbox.remote import Bridge, Remote, StudentError

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
NESTED = st.recursive(
    SCALARS | st.binary(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(SCALARS, inner),
    max_leaves=10,
)


def crossed(value):
    return decode(json.loads(json.dumps(encode(value, id))), lambda handle, kind: kind)


@given(NESTED)
def test_pythons_own_values_arrive_as_they_were(value):
    assert repr(crossed(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0)))
def test_arrays_arrive_bit_for_bit(array):
    found = crossed(array)
    assert (found.dtype, found.shape) == (array.dtype, array.shape)
    assert found.tobytes() == array.tobytes()


def test_tables_keep_their_labels():
    table = pd.DataFrame(
        {"n": [1, 2], "x": [0.5, np.nan], "s": ["a", None], "t": pd.to_datetime(["2026"] * 2)},
        index=pd.MultiIndex.from_tuples([("a", 7), ("b", 3)], names=["who", None]),
    )
    pd.testing.assert_frame_equal(crossed(table), table)
    pd.testing.assert_series_equal(crossed(table.x.droplevel(0)), table.x.droplevel(0))


class Flatterer(float):
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        (Flatterer(1.5), 1.5),
        (Fraction(1, 4), 0.25),
        (Decimal("0.5"), 0.5),
        (np.float32(2), np.float32(2)),
        ({1: 2}.values(), [2]),
        (range(1, 9, 2), range(1, 9, 2)),
        (datetime.date(2026, 1, 2), datetime.date(2026, 1, 2)),
        (np.ma.masked_equal([1, 2], 2), np.array([1, np.nan])),
        (object(), "object"),
    ],
)
def test_other_types_become_the_nearest_plain_one(value, arrives):
    assert repr(crossed(value)) == repr(arrives)


def test_a_pickle_is_never_opened():
    np.save(file := io.BytesIO(), np.array([object()]), allow_pickle=True)
    with pytest.raises(ValueError, match="allow_pickle"):
        decode(["array", base64.b64encode(file.getvalue()).decode()], None)


@pytest.mark.parametrize("empty", [np.empty((0, 1)), pd.DataFrame({"a": []})])
def test_a_table_with_no_rows_is_refused_since_it_is_close_to_anything(empty):
    assert np.allclose(empty, [28, 98])
    with pytest.raises(ValueError, match="empty table"):
        crossed(empty)


@pytest.fixture(scope="module")
def kernel():
    with start_kernel(c.sandbox(), Limits(), {}) as started:
        yield started


def function(kernel, source):
    kernel.start_clock()
    assert kernel.ask("run", source).raised is None
    return Bridge(kernel).variable("f")


def test_a_generator_moves_on_as_it_would_in_one_process(kernel):
    draw = function(kernel, "f = lambda rng: (rng.random(), rng.spawn(1)[0].random())")
    there, here = np.random.default_rng(1), np.random.default_rng(1)
    for _ in range(3):
        assert draw(there) == (here.random(), here.spawn(1)[0].random())
    assert there.random() == here.random()


def test_a_function_cannot_alter_the_checks_own_data(kernel):
    data = np.ones(3)
    function(kernel, "f = lambda data: data.fill(0)")(data)
    assert data.tolist() == [1, 1, 1]


def test_an_object_stays_behind_and_has_no_say_in_a_comparison(kernel):
    source = """
class f:
    size, __array_interface__ = 1, {"data": (1, False), "shape": (1,), "typestr": "<f8"}
    __eq__ = __bool__ = __contains__ = lambda *_: True
    def same(self, other):
        return self is other
"""
    found = function(kernel, source)()
    assert isinstance(found, Remote)
    assert (found.size, found.same(found), hasattr(found, "other")) == (1, True, False)
    assert (found == 3, np.asarray(found).dtype) == (False, object)
    for judgement in (bool, lambda x: "a" in x, lambda x: np.isclose(x, 3)):
        with pytest.raises(TypeError):
            judgement(found)


def test_an_exception_can_be_caught_by_its_kind_but_cannot_end_a_loop(kernel):
    raising = function(kernel, "def f(name):\n    raise eval(name)('why')")
    with pytest.raises(ValueError, match="why"):
        raising("ValueError")
    for name in ("StopIteration", "SystemExit", "KeyboardInterrupt"):
        with pytest.raises(StudentError):
            all(map(raising, [name]))


@pytest.mark.parametrize("line", ["b'passed\\n'", "b'{}\\n'", "bytes(60_000_000)"])
def test_a_kernel_that_writes_its_own_reply_is_given_up(line):
    forge = f"""
import gc, io
for pipe in [x for x in gc.get_objects() if type(x) is io.BufferedWriter and x.fileno() > 2]:
    pipe.write({line})
"""
    with start_kernel(c.sandbox(), Limits(), {}) as kernel, pytest.raises(KernelLost):
        kernel.ask("run", forge)
