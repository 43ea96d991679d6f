"""Did the operation work? What happened in its places, against what places like them did."""
