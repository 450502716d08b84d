"""Speed, as ratios to baselines in the same run. docs/dev/benchmarks.md has the method."""
