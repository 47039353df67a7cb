import functools
import operator

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.nonparametric.smoothers_lowess import lowess

from regreport.models.clouds import line_sketch, normal_plot
from regreport.numerics.grid import Grid
from regreport.numerics.moments import Moments
from regreport.numerics.smoothing import local_linear
from tests.support import close


@given(st.integers(0, 1000), st.integers(1, 9))
def test_merged_grids_count_as_numpy_does(seed, parts):
    points = np.random.default_rng(seed).standard_t(2, (2, 300))
    grids = (Grid.of(*part, most_cells=16) for part in np.array_split(points, parts, axis=1))
    grid = functools.reduce(operator.add, grids)
    assert max(grid.counts.shape) <= 16
    close(grid.counts, np.histogram2d(*points, [axis.edges for axis in grid.axes])[0])


def test_merged_moments():
    values = 1e6 + np.random.default_rng(0).standard_normal(100)
    merged = Moments.of(values[:3]) + Moments.of(values[3:])
    close(
        [merged.mean, merged.sample_sd, merged.high],
        [values.mean(), values.std(ddof=1), values.max()],
    )


def test_a_large_normal_plot_has_exact_tails_and_close_quantiles():
    values = np.random.default_rng(0).standard_t(5, 50_000)
    shown = np.sort(normal_plot(line_sketch(values, np.arange(50_000)), False, {}).cloud.points.y)
    assert len(shown) < 400
    close(shown[:100], np.sort(values)[:100])
    close(shown[-100:], np.sort(values)[-100:])
    close(np.median(shown), np.median(values), 0, 0.005)


def test_the_smooth_follows_lowess():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 5, 300)
    y = np.sin(x) + rng.normal(0, 0.3, 300)
    at, smooth = local_linear(x, y, np.ones(300))
    close(smooth, lowess(y, x, it=0, xvals=at), 0, 0.02)
