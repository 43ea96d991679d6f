"""Crime travel demand, from stored or given data to findings and files."""
