"""`python -m sample_data.generate` rewrites the sample city's files."""

from pathlib import Path

from sample_data.generate.city import write_city
from sample_data.generate.nibrs import write_state

folder = Path(__file__).resolve().parents[1]
write_city(folder)
write_state(folder)
