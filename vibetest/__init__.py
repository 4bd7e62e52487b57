"""Plain-English mobile tests with a sealed answer key, run on real devices."""
