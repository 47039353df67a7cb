"""Timings beside the peers. Run `python -m benchmarks` from the checkout."""
