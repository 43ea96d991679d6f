-- Every version of an incident that an import replaced or removed.
SELECT * FROM former
UNION ALL BY NAME
SELECT *, $number::BIGINT AS import FROM stored WHERE incident IN (SELECT incident FROM leaving)
