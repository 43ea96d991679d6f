-- One file's agencies.
SELECT ori, name, kind, state, county, year, population, months, covered FROM agencies ORDER BY ori, year
