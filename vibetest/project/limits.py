"""How much input vibetest takes. Each is far above real use; docs/scenarios.md lists them."""

from vibetest.model.folder import MEGABYTE

YAML_BYTES = 2 * MEGABYTE
YAML_DEPTH = 20
YAML_VALUES = 50_000
MARKDOWN_BYTES = 2 * MEGABYTE
SOURCE_BYTES = 50 * MEGABYTE
TABLE_BYTES = 10 * MEGABYTE
UNZIPPED_BYTES = 30 * MEGABYTE
TABLE_ROWS = 10_000
TABLE_COLUMNS = 200
CELLS = 300_000
FLOW_DEPTH = 20
ARGUMENT_LENGTH = 10_000
STEPS = 10_000
"""In one scenario with its flows written out."""
STEPS_OF_ALL_ROWS = 500_000
