SELECT incident, record, k0 FROM incidents
