-- A zip's agencies, each with the population that it served in $year and the months that it reported.
WITH listed AS (
    SELECT * FROM roster
    WHERE agency IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY agency ORDER BY abs(year - $year), ori) = 1
),
-- In the old layout the roster's population is a later year's.
that_year AS (SELECT agency, max(population) AS population FROM participation WHERE year = $year GROUP BY agency),
volume AS (SELECT agency, count(*) AS incidents FROM incidents WHERE agency IS NOT NULL GROUP BY agency),
monthly AS (
    SELECT incidents.agency, month, count(*) AS incidents
    FROM incidents JOIN (SELECT DISTINCT report, month FROM months) USING (report)
    GROUP BY ALL
),
-- A month with under a fifth of a busy agency's usual incidents was hardly sent. A campus does empty, though.
fewest AS (
    SELECT agency, median(incidents) / 5 AS incidents FROM monthly
    ANTI JOIN (FROM listed WHERE kind ILIKE 'University%') USING (agency)
    GROUP BY agency HAVING median(incidents) >= 25
),
active AS (
    SELECT agency, count(*) AS months, sum(monthly.incidents) FILTER (fewest.incidents > 0) AS in_those_months
    FROM (SELECT DISTINCT agency, month FROM months WHERE coalesce(upper(status), 'I') <> 'U')  -- Z reports no crime
    LEFT JOIN monthly USING (agency, month)
    LEFT JOIN fewest USING (agency)
    WHERE coalesce(monthly.incidents, 0) >= coalesce(fewest.incidents, 0)
    GROUP BY agency
),
joined AS (
    SELECT
        agency,
        coalesce(trim(ori), 'Agency ' || agency) AS ori,
        CASE
            WHEN name IS NULL THEN 'Agency ' || agency
            WHEN unit IS NOT NULL THEN concat_ws(', ', rtrim(name, ': '), trim(unit))
            WHEN kind = 'County' AND NOT regexp_matches(name, '(?i)county|parish|sheriff|police')
                THEN name || if(state = 'LA', ' Parish', ' County')
            ELSE name
        END AS name,
        kind,
        CASE state WHEN 'NB' THEN 'NE' WHEN 'GM' THEN 'GU' ELSE state END AS state,  -- the FBI's own spellings
        county,
        nullif(greatest(coalesce(that_year.population, listed.population), 0), 0) AS population,
        covered_by,
        coalesce(incidents, 0) AS incidents,
        coalesce(months, 0) AS active,
        coalesce(in_those_months / incidents, 1) AS in_months,
        try_cast(started AS DATE) AS started
    FROM listed
    FULL JOIN volume USING (agency)
    LEFT JOIN that_year USING (agency)
    LEFT JOIN active USING (agency)
)
SELECT
    agency, ori, name, kind, state, county, $year AS year, population,
    CASE
        WHEN $no_months THEN if(incidents > 0, 12, 0)
        WHEN $quiet_months_listed OR incidents = 0 THEN active
        -- From 2021 a quiet month looks like a missing one. An agency this busy has no quiet months.
        WHEN active > 0 AND incidents >= 10 * active THEN active
        WHEN year(started) = $year THEN greatest(active, 13 - month(started))
        ELSE 12
    END::DOUBLE AS months,
    in_months,  -- the share of its incidents that lie in those months
    covered_by IS NOT NULL AS covered  -- another agency reports its crimes
FROM joined
ORDER BY ori
