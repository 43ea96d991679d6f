-- The incidents with these numbers in the column k0. A spreadsheet drops leading zeros, so they do not count.
SELECT id, start, offense, address, lon, lat, "end", precision, ltrim(upper(k0::VARCHAR), '0') AS matched
FROM incidents
WHERE matched IN (SELECT unnest($numbers::VARCHAR[]))
ORDER BY start, incident
