-- One file's agencies. One that is listed under two ids still has its residents only once.
-- Only a zip can tell that some incidents lie outside the months reported.
SELECT ori, name, kind, state, county, year, population, months, covered, coalesce(in_months, 1) AS in_months
FROM (FROM agencies UNION ALL BY NAME (SELECT 1.0::DOUBLE AS in_months LIMIT 0))
QUALIFY row_number() OVER (PARTITION BY ori, year ORDER BY months DESC, population DESC, name) = 1
ORDER BY ori, year
