-- For each agency, the incidents with one of the $offenses that have each attribute.
-- `attributes` gives the number of the attribute that each field's code belongs to. An incident counts once for an
-- attribute, however many offenses, victims or offenders have it. Incidents fall at random into $folds, for resampling.
WITH chosen AS MATERIALIZED (SELECT * FROM offenses WHERE code IN (SELECT unnest($offenses::VARCHAR[]))),
cases AS MATERIALIZED (
    SELECT incident, min(agency) AS agency, (hash(incident) % $folds::UBIGINT)::INTEGER AS fold
    FROM incidents SEMI JOIN chosen USING (incident)
    GROUP BY incident
),
-- Only the victims of the chosen offenses, and not those of the incident's other offenses.
harmed AS MATERIALIZED (
    SELECT DISTINCT victim, incident FROM victim_offenses JOIN chosen USING (offense)
),
people AS MATERIALIZED (
    SELECT
        people.* REPLACE (
            CASE
                WHEN ages.code IN ('NN', 'NB', 'BB') THEN 0  -- infants
                WHEN ages.code = 'AG' THEN nullif(try_cast(years AS DOUBLE), 0)
                ELSE try_cast(ages.code AS DOUBLE)
            END AS years
        )
    FROM (
        SELECT 'victim' AS role, incident, victim AS person, age, years, sex, race, ethnicity, resident,
            types.code AS type, true AS counted
        FROM victims JOIN harmed USING (victim)
        LEFT JOIN codes AS types ON types.list = 'victim_type' AND types.id = victims.type
        UNION ALL
        -- Offender number 0 stands for offenders of whom nothing is known, not even how many.
        SELECT 'offender', incident, offender, age, years, sex, race, NULL, NULL, 'I', number > 0
        FROM offenders SEMI JOIN cases USING (incident)
    ) AS people
    LEFT JOIN codes AS ages ON ages.list = 'age' AND ages.id = people.age
),
persons AS NOT MATERIALIZED (SELECT * FROM people WHERE type IN ('I', 'L')),
parties AS (
    SELECT
        incident,
        least(count(DISTINCT person) FILTER (role = 'victim'), 2) AS victims,
        least(count(DISTINCT person) FILTER (role = 'offender' AND counted), 2) AS offenders,
        max(years) FILTER (role = 'victim') AS oldest_victim,
        max(years) FILTER (role = 'offender') AS oldest_offender
    FROM people GROUP BY incident
),
-- The attribute of each id. A blank race or ethnicity has the id -1, and counts as unknown.
decoded AS MATERIALIZED (
    SELECT field, id, attribute FROM attributes JOIN codes USING (list, code)
    UNION ALL SELECT field, -1, attribute FROM attributes WHERE code = 'U' AND list IN ('race', 'ethnicity')
    UNION ALL SELECT field, id, attribute FROM attributes JOIN codes USING (list)
    WHERE field = 'bias' AND codes.code NOT IN ('88', '99')
),
by_id AS (
    SELECT incident, 'location' AS field, location AS id FROM chosen
    UNION ALL SELECT incident, 'bias', id FROM biases JOIN chosen USING (offense)
    UNION ALL SELECT incident, 'weapon', id FROM weapons JOIN chosen USING (offense)
    UNION ALL SELECT incident, 'act', id FROM acts JOIN chosen USING (offense)
    UNION ALL SELECT incident, 'injury', id FROM injuries JOIN harmed USING (victim)
    UNION ALL SELECT incident, 'circumstance', id FROM circumstances JOIN harmed USING (victim)
    UNION ALL SELECT incident, 'relationship', id FROM relationships JOIN harmed USING (victim)
    UNION ALL SELECT incident, role || '_race', coalesce(race, -1) FROM persons
    UNION ALL SELECT incident, 'ethnicity', coalesce(ethnicity, -1) FROM persons WHERE role = 'victim'
),
by_code AS (
    SELECT incident, 'offense' AS field, code FROM chosen
    UNION ALL SELECT incident, 'any_offense', code FROM offenses SEMI JOIN cases USING (incident)
    UNION ALL SELECT incident, 'victim_type', type FROM people WHERE role = 'victim'
    UNION ALL SELECT incident, role || '_sex', coalesce(upper(sex), 'U') FROM persons
    UNION ALL SELECT incident, 'resident', coalesce(upper(resident), 'U') FROM persons WHERE role = 'victim'
    UNION ALL SELECT incident, role || '_age',
        CASE WHEN years < 18 THEN 'child' WHEN years < 60 THEN 'adult' WHEN years >= 60 THEN 'older' ELSE 'U' END
    FROM persons
    UNION ALL SELECT incident, 'parties', victims || 'v' || offenders || 'o' FROM parties
    UNION ALL SELECT incident, 'all_juvenile', 'victims' FROM parties WHERE oldest_victim < 18
    UNION ALL SELECT incident, 'all_juvenile', 'offenders' FROM parties WHERE oldest_offender < 18
),
-- An incident's attributes as the bits of a few words, which drops repeats in a much smaller table than DISTINCT needs.
marks AS (
    SELECT incident, attribute >> 5 AS word, bit_or(1::BIGINT << (attribute & 31)) AS bits
    FROM (
        SELECT incident, attribute FROM by_id JOIN decoded USING (field, id)
        UNION ALL SELECT incident, attribute FROM by_code JOIN attributes USING (field, code)
    )
    GROUP BY ALL
),
-- Three totals ride along under numbers of their own: the chosen incidents, their victims, and all incidents.
tallied AS (
    SELECT agency, 32 * word + place AS attribute, fold, count(*) AS count
    FROM marks JOIN cases USING (incident), range(32) AS places(place)
    WHERE (bits >> place) & 1 = 1
    GROUP BY ALL
    UNION ALL SELECT agency, -1, fold, count(*) FROM cases GROUP BY agency, fold
    UNION ALL SELECT agency, -2, 0, count(*) FROM harmed JOIN cases USING (incident) GROUP BY agency
    UNION ALL SELECT agency, -3, 0, count(DISTINCT incident) FROM incidents GROUP BY agency
)
SELECT ori, attribute, fold, count FROM tallied JOIN agencies USING (agency)
