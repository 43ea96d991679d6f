DELETE FROM old_rows WHERE "row" IN (SELECT old FROM retracted)
