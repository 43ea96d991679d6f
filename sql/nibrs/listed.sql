-- One file's agencies. One that is listed under two ids still has its residents only once.
SELECT ori, name, kind, state, county, year, population, months, covered
FROM agencies
QUALIFY row_number() OVER (PARTITION BY ori, year ORDER BY months DESC, population DESC, name) = 1
ORDER BY ori, year
