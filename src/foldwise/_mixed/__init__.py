"""The random-intercept model: `reml` fits it on arrays, and `regressor` wraps that."""
