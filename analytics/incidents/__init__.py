"""The analyst's own records: list, count and take away the incidents that pass the filter."""
