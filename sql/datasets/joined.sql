SELECT * FROM stored WHERE incident NOT IN (SELECT incident FROM leaving)
UNION ALL BY NAME
SELECT * FROM arriving
