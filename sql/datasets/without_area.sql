SELECT lon, lat FROM stored WHERE area IS NULL AND lon IS NOT NULL UNION SELECT lon, lat FROM placed
