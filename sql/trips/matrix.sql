-- The observed origin-destination matrix. -1 is outside the zones; below that, an end is not known.
SELECT origin, dest, fsum(weight) AS freq
FROM trips
WHERE origin >= -1 AND dest >= -1 AND weight > 0
GROUP BY origin, dest
ORDER BY origin, dest
