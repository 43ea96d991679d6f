-- Shared by the queries that compare a file with a dataset.

-- A case number, whatever a spreadsheet did to its letter case and leading zeros.
CREATE MACRO case_key(id) AS upper(ltrim(id, '0'));

CREATE MACRO meters(a, b) AS
    111195 * sqrt(pow((a.lon - b.lon) * cos(radians(a.lat)), 2) + pow(a.lat - b.lat, 2));

CREATE MACRO hours(a, b) AS abs(epoch(a.start) - epoch(b.start)) / 3600;

-- Null when the two have nothing to tell by.
CREATE MACRO same_place(a, b, within_m) AS coalesce(meters(a, b) <= within_m, lower(a.address) = lower(b.address));

CREATE MACRO row_hash(r) AS
    hash(r.start, r."end", r."precision", r.offense, round(r.lon, 6), round(r.lat, 6), r.area, r.address);
