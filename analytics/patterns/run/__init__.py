"""From incidents to alerts, their record, and the incidents that may belong to a series."""
