"""The Runs view: starting runs, watching them and reading what they found."""
