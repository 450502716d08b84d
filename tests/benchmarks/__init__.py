"""Speed, as ratios to baselines in the same run. docs/performance.md has the method."""
