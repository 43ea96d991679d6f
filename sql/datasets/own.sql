-- Each record's own columns, with any that it inherits.
SELECT * FROM fields ANTI JOIN inherited USING (record)
UNION ALL BY NAME
FROM inherited
