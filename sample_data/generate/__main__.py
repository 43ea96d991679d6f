"""`python -m sample_data.generate` rewrites the sample city's files."""

from pathlib import Path

from sample_data.generate.city import write_city

write_city(Path(__file__).resolve().parents[1])
